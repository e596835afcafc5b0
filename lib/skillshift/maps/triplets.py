"""Points in the plane that keep triplets: i is nearer to j than to k (after TriMap; Amid and Warmuth 2019)."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from skillshift.compiled import compiled

_NEAR, _FAR_EACH, _RANDOM = 10, 5, 5
_STEPS = 400
_ROOM = 0.25


def embed(distance: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    """Points x 2, within -1 to 1 and widest along x. The same distances and seed give the same points."""
    random = np.random.default_rng(seed)
    points = _classical(distance, random)
    if len(distance) > 3:
        points = 0.1 * points / (points.std() or 1) + random.normal(0, 1e-3, points.shape)
        points = points.round(6)  # The descent would magnify the last digits, which differ between processors.
        _descend(points, _triplets(distance, random), _STEPS)
        _spread(points, _ROOM * np.ptp(points, axis=0).max() / len(points) ** 0.5)
    points -= points.mean(axis=0)
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    points *= np.where((points**3).sum(axis=0) < 0, -1, 1)
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return np.asarray(points / (np.abs(points).max() or 1))


def _spread(points: NDArray[np.float64], room: float) -> None:
    """Push apart the points that would hide one another."""
    for _ in range(30):
        first, second = KDTree(points).query_pairs(room, output_type="ndarray").T
        apart = points[first] - points[second]
        push = 0.3 * apart * (room / np.maximum(np.linalg.norm(apart, axis=1, keepdims=True), 1e-12) - 1)
        np.add.at(points, first, push)
        np.subtract.at(points, second, push)


def _classical(distance: NDArray[np.float64], random: np.random.Generator) -> NDArray[np.float64]:
    """Classical scaling, by subspace iteration. Starting from it keeps the large-scale layout."""
    products = distance**2 / -2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    basis = random.normal(size=(len(distance), 10))
    for _ in range(12):
        basis = np.linalg.qr(products @ basis)[0]
    spread, axes = np.linalg.eigh(basis.T @ products @ basis)
    points = (basis @ axes * np.sqrt(np.maximum(spread, 0)))[:, :-3:-1]
    points *= np.where((points**3).sum(axis=0) < 0, -1, 1)
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))


def _triplets(distance: NDArray[np.float64], random: np.random.Generator) -> NDArray[np.int32]:
    """Each point with each near neighbour and some points beyond it, and with a few pairs at random.

    Unlike TriMap's, the triplets weigh the same, and the farther point's rank is drawn evenly on a log scale. That
    keeps more neighbours together, and needs only the order of the distances.
    """
    count = len(distance)
    order = np.argsort(distance + np.diag(np.full(count, np.inf)), axis=1, kind="stable")
    near = min(_NEAR, max(1, count // 8))
    beyond = (near * ((count - 1) / near) ** random.random((count, near * _FAR_EACH))).astype(int)
    any_two = np.sort(random.integers(0, count - 1, (2, count, _RANDOM)), axis=0)
    inner = np.hstack([np.tile(np.arange(near), (count, _FAR_EACH)), any_two[0]])
    first = np.repeat(np.arange(count), inner.shape[1])
    second, third = (order[first, ranks.ravel()] for ranks in (inner, np.hstack([beyond, any_two[1]])))
    ordered = distance[first, second] < distance[first, third]
    return np.asarray(np.column_stack([first, second, third])[ordered], np.int32)


@compiled
def _descend(points: NDArray[np.float64], triplets: NDArray[np.int32], steps: int) -> None:
    """Adam on the sum of near / (near + far), where each is 1 + a squared distance in the plane."""
    slope, mean, square = np.zeros((3, len(points), 2))
    for step in range(1, steps + 1):
        for at in range(len(triplets)):
            i, j, k = triplets[at, 0], triplets[at, 1], triplets[at, 2]
            near_x, near_y = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1]
            far_x, far_y = points[i, 0] - points[k, 0], points[i, 1] - points[k, 1]
            near, far = 1 + near_x**2 + near_y**2, 1 + far_x**2 + far_y**2
            scale = 1 / (near + far) ** 2
            pull, push = scale * far, scale * near
            slope[i, 0] += pull * near_x - push * far_x
            slope[i, 1] += pull * near_y - push * far_y
            slope[j, 0] -= pull * near_x
            slope[j, 1] -= pull * near_y
            slope[k, 0] += push * far_x
            slope[k, 1] += push * far_y
        rate = 0.2 * (1 - step / (steps + 1)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for i in range(len(points)):
            for axis in range(2):
                mean[i, axis] += 0.1 * (slope[i, axis] - mean[i, axis])
                square[i, axis] += 0.01 * (slope[i, axis] ** 2 - square[i, axis])
                points[i, axis] -= rate * mean[i, axis] / (square[i, axis] ** 0.5 + 1e-12)
                slope[i, axis] = 0
