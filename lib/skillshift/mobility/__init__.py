"""Which notion of distance explains how workers move, by entropy-regularised optimal transport."""
