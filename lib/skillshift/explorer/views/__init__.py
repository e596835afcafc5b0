"""The figures, view by view."""
