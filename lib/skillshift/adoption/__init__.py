"""How technologies spread, and which skills rise and fall."""
