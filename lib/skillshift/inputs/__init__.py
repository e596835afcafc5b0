"""Reading users' files as they really come, for every kind of input."""
