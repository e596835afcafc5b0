"""What the stage `automation` writes."""
