"""The lake as one HTML file, and its figures."""
