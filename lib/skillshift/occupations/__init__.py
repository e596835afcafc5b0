"""What a lake knows about each occupation, lined up by code, for the stages and for advice."""
