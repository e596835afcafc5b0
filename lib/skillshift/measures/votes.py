"""The vote rule."""

import pandas as pd


def settled(items: "pd.Series[str]", votes: "pd.Series[str]", agreement: float) -> "pd.Series[str]":
    """By item, the class with more than `agreement` of its votes: at 0.6, over three of five. Others are absent."""
    counts = pd.DataFrame({"item": items, "vote": votes}).value_counts()
    winners = counts[counts > agreement * counts.groupby(level="item").transform("sum") + 1e-9]
    return winners.reset_index().set_index("item")["vote"]
