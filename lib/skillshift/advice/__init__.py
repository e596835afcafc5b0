"""Questions answered from finished tables."""
