"""Which work can be automated or moved abroad."""
