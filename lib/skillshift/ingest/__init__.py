"""Users' files into tables."""
