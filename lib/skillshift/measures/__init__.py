"""Mathematics that several stages share: pure functions on arrays."""
