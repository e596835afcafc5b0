"""What the stage `maps` writes."""
