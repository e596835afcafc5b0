"""Starting Spark or Sail, and running tasks on it."""
