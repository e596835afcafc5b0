"""The sections of a project file."""
