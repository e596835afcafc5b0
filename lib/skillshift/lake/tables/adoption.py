"""What the stage `adoption` writes."""
