"""Ways to a goal in up to three moves."""

import numpy as np
from numpy.typing import NDArray


def best_paths(
    strengths: NDArray[np.float64], start: int, goal: int, stops: NDArray[np.bool_], top: int
) -> list[list[int]]:
    """The paths whose weakest step is strongest, passing only through `stops`.

    A longer path counts only if it beats every shortcut within it. The direct move is always listed, if it is known.
    """
    steps = np.nan_to_num(strengths, nan=-np.inf)
    usable = stops & ~np.isin(np.arange(len(steps)), [start, goal])
    out, into, direct = (
        np.where(usable, steps[start], -np.inf),
        np.where(usable, steps[:, goal], -np.inf),
        steps[start, goal],
    )
    two = np.minimum(out, into)
    firsts, seconds = np.flatnonzero(out > direct), np.flatnonzero(into > direct)
    three = np.minimum(np.minimum(out[firsts, None], into[seconds]), steps[np.ix_(firsts, seconds)])
    worthwhile = three > np.maximum(np.maximum(two[firsts, None], two[seconds]), direct)
    rows, columns = np.nonzero(worthwhile)
    strongest = np.argsort(-three[rows, columns], kind="stable")[: 20 * top]
    paths = [[start, int(via), goal] for via in np.flatnonzero(two > direct)]
    paths += [[start, int(firsts[rows[at]]), int(seconds[columns[at]]), goal] for at in strongest]

    def merit(path: list[int]) -> tuple[float, ...]:
        weakest, *others = sorted(steps[path[:-1], path[1:]])
        return (-weakest, len(path), *(-each for each in others))

    known = bool(np.isfinite(direct))
    return [*sorted(paths, key=merit)[: max(top - known, 0)], *[[start, goal]] * known]
