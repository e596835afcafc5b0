"""Fitting costs to observed flows.

With cost = sum_k theta[k] C[k], the KL divergence of the observed flows from the transport plan is convex in theta, and
its minimum is the Poisson likelihood's with origin and destination effects: the gravity model. For one distance,
theta is 1 / epsilon.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.mobility.transport import TOLERANCE, Matrix, Solution, Transport, Vector, solve_columns

_LARGEST = 1000.0
"""Flows that follow a distance perfectly would drive its coefficient to infinity."""


class Observed:
    """A table of flows as shares, without the origins and destinations that have none."""

    def __init__(self, flows: Matrix, *, movers: bool, tolerance: float = TOLERANCE) -> None:
        """`flows` is square. For `movers` its diagonal is empty, and staying is barred."""
        self.rows, self.columns = np.flatnonzero(flows.any(axis=1)), np.flatnonzero(flows.any(axis=0))
        self.total = float(flows.sum())
        self.shares = self.block(flows) / self.total
        self.problem = Transport(self.shares.sum(axis=1), self.shares.sum(axis=0), tolerance)
        self._barred = np.nonzero(self.rows[:, None] == self.columns) if movers else None
        positive = self.shares[self.shares > 0]
        self._entropy = -float(positive @ np.log(positive))

    def block(self, matrix: Matrix) -> Matrix:
        whole = matrix.shape == (len(self.rows), len(self.columns))
        return np.ascontiguousarray(matrix if whole else matrix.take(self.rows, 0).take(self.columns, 1), np.float64)

    def barring(self, cost: Matrix) -> Matrix:
        if self._barred is None:
            return cost
        cost = cost.copy()
        cost[self._barred] = np.inf
        return cost

    def kl(self, solution: Solution, mean_cost: float) -> float:
        """sum P log(P / plan), from the potentials alone. `mean_cost` is sum P C / epsilon."""
        fitted = self.problem.origins @ solution.rows + self.problem.destinations @ solution.columns - mean_cost
        return max(-self._entropy - float(fitted), 0)

    @cached_property
    def independence(self) -> float:
        """The KL of flows that follow the margins alone."""
        return self.kl(self.problem.solve(self.barring(np.zeros(self.shares.shape)), 1), 0)

    def race(self, distance: Matrix, epsilons: Vector) -> Vector:
        """The KL at each temperature. They are taken from the warmest down, each starting where the last ones point."""
        block = self.block(distance)
        cost, mean = self.barring(block), float(np.vdot(self.shares, block))
        scales, found = 1 / epsilons, np.empty(len(epsilons))
        done: list[tuple[float, Vector]] = []
        for at in np.argsort(scales):
            solution = self.problem.solve(cost, scales[at], _extrapolated(done[-5:], scales[at]))
            done.append((scales[at], solution.columns - solution.columns.mean()))
            found[at] = self.kl(solution, mean * scales[at])
        return found


def _extrapolated(known: Sequence[tuple[float, Vector]], at: float) -> Vector | None:
    """Lagrange's polynomial through some solutions, if they are close enough together to trust it."""
    if not known:
        return None
    places = [place for place, _ in known]
    if len(set(places)) < len(places) or at > 1.2 * places[-1] or places[-1] > 2 * places[0]:
        return known[-1][1]
    weights = [np.prod([(at - other) / (place - other) for other in places if other != place]) for place in places]
    return np.asarray(np.array(weights) @ np.array([values for _, values in known]))


@dataclass(frozen=True)
class Fit:
    coefficients: Vector
    kl: float
    columns: Vector
    """The destinations' potentials, by occupation."""
    curvature: Matrix
    """Of the KL in the coefficients."""
    plan: Matrix | None = None
    residuals: NDArray[np.float64] | None = None
    """Each distance, less what origin and destination effects explain of it under the plan."""


def fit_costs(observed: Observed, distances: Sequence[Matrix], near: Fit | None = None) -> Fit:
    """Newton's method on the coefficients.

    `near` is the fit to flows much like these, such as the sample that they were drawn from. Its curvature then serves
    for as long as it works, and the result has neither plan nor residuals.
    """
    blocks, problem = np.stack([observed.block(each) for each in distances]), observed.problem
    flat = blocks.reshape(len(blocks), -1)
    means = flat @ observed.shares.ravel()

    def attempt(theta: Vector, start: Vector | None) -> tuple[Solution, float, Matrix]:
        cost = observed.barring((theta @ flat).reshape(blocks.shape[1:]))
        solution = problem.solve(cost, 1, start)
        return solution, observed.kl(solution, float(theta @ means)), cost

    theta = np.zeros(len(blocks)) if near is None else near.coefficients
    solution, kl, cost = attempt(theta, None if near is None else near.columns[observed.columns])
    curvature, residuals, drift = (
        None if near is None else near.curvature,
        None,
        np.zeros((len(blocks), len(observed.columns))),
    )
    for number in range(200):
        plan = problem.plan(cost, 1, solution)
        slope = means - flat @ plan.ravel()
        if curvature is None or near is None or number >= 4:
            residuals, drift = _residuals(blocks, plan)
            curvature = np.tensordot(residuals * plan, residuals, ((1, 2), (1, 2)))
            slope = np.tensordot(
                residuals, observed.shares - plan
            )  # Equal to the above, but blind to the margins' error.
        step = -inverse(curvature) @ slope
        gain = -float(slope @ step) / 2
        if gain < (1e-13 if near is None else 1e-5 * kl + 1e-10) or np.abs(theta).max() >= _LARGEST:
            columns = np.zeros(len(distances[0]))
            columns[observed.columns] = solution.columns
            if near is not None:
                return Fit(theta + step, max(kl - gain, 0), columns, curvature)
            return Fit(theta + step * (gain < 1e-13), kl, columns, curvature, plan.copy(), residuals)
        step *= min(1, max(3, np.abs(theta).max()) / np.abs(step).max())
        for _ in range(30):
            tried = attempt(theta + step, solution.columns + step @ drift)
            if tried[1] <= kl + 1e-11:
                break
            step /= 2
        theta, (solution, kl, cost) = theta + step, tried
    raise SkillshiftError("The costs that fit these flows could not be found.")


def inverse(curvature: Matrix) -> Matrix:
    """Ignoring the directions in which the flows say nothing, as when two distances differ only by the margins."""
    values, vectors = np.linalg.eigh(curvature)
    kept = values > 1e-9
    return np.asarray(vectors[:, kept] / values[kept] @ vectors[:, kept].T)


def _residuals(blocks: NDArray[np.float64], plan: Matrix) -> tuple[NDArray[np.float64], Matrix]:
    """Least squares of each block on row and column effects, weighted by the plan; also the column effects."""
    origins = plan.sum(axis=1)
    weighted = blocks * plan
    row_means = weighted.sum(axis=2) / origins
    right = weighted.sum(axis=1) - row_means @ plan
    columns = solve_columns(plan / np.sqrt(origins)[:, None], plan.sum(axis=0) * (1 + 1e-11) + 1e-300, right.T).T
    columns -= columns.mean(axis=1, keepdims=True)
    rows = row_means - columns @ plan.T / origins
    return blocks - rows[:, :, None] - columns[:, None, :], columns
