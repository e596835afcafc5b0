"""A synthetic labour market with known structure."""
