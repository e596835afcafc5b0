"""Skills and occupations in two dimensions."""
