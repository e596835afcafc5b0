"""Where workers move: models of it, and their validation on held-out movers."""
