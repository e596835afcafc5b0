"""The lake: its declared tables, reading and writing them, and the engine that runs tasks."""
