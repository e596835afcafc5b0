"""Entropy-regularised optimal transport: P[i, j] = exp(f[i] + g[j] - C[i, j] / epsilon), with given margins.

Rows are always scaled exactly, so the unknown is g. Sinkhorn's update with Anderson acceleration solves most
problems in a few passes over the kernel. Where that stalls, as at a low temperature, damped Newton steps take over,
from a higher temperature downwards. Potentials are folded into the kernel, so nothing overflows.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.linalg
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.messages import listed
from skillshift.mobility.kernel import fill_kernel

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
TOLERANCE = 1e-9
"""The summed absolute error of the margins, as shares."""
_MEMORY = 10
_LONGEST_STEP = 30.0


@dataclass(frozen=True)
class Solution:
    rows: Vector
    columns: Vector
    """f and g."""


class Transport:
    """One problem's margins, which are positive and sum to 1, and room for its kernel."""

    def __init__(self, origins: Vector, destinations: Vector, tolerance: float = TOLERANCE) -> None:
        self.origins, self.destinations, self._tolerance = origins, destinations, tolerance
        self._kernel = np.empty((len(origins), len(destinations)))

    def solve(self, cost: Matrix, scale: float, start: Vector | None = None) -> Solution:
        """`scale` is 1 / epsilon, and must be positive. `start` is a guess at g."""
        guess = np.log(self.destinations) if start is None else start
        solution, converged = self._sinkhorn(cost, scale, guess, self._tolerance)
        if not converged and start is not None:
            solution, converged = self._newton(cost, scale, solution.columns, self._tolerance, 25)
        if not converged:
            spread = scale * float(np.ptp(cost[np.isfinite(cost)]))
            guess = np.log(self.destinations)
            for halvings in range(int(np.log2(max(spread / 20, 1))), 0, -1):
                warmer, converged = self._sinkhorn(cost, scale / 2**halvings, guess, 1e-3)
                if not converged:
                    warmer, _ = self._newton(cost, scale / 2**halvings, warmer.columns, 1e-3, 50)
                guess = 2 * warmer.columns - np.log(self.destinations)
            solution, converged = self._newton(cost, scale, guess, self._tolerance, 500)
        if not converged:
            raise SkillshiftError(
                f"No flows with these margins were found at epsilon {1 / scale:.3g}. "
                "Barred moves may leave none possible."
            )
        return solution

    def plan(self, cost: Matrix, scale: float, solution: Solution) -> Matrix:
        """The flows. They lie in this object's own room, so the next call overwrites them."""
        shift = fill_kernel(cost, scale, solution.columns, self._kernel)
        self._kernel *= np.exp(solution.rows - shift)[:, None]
        return self._kernel

    def _sinkhorn(self, cost: Matrix, scale: float, start: Vector, tolerance: float) -> tuple[Solution, bool]:
        """The best iterate, and whether it meets the tolerance."""
        kernel, wanted = self._kernel, self.destinations
        shift, root = fill_kernel(cost, scale, start, kernel), np.sqrt(wanted)
        steps, changes = np.empty((2, _MEMORY, len(wanted)))
        point = best_point = last_image = last_gap = np.zeros(len(wanted))
        best_error, best_factors, best_at = np.inf, self.origins, 0
        with np.errstate(all="ignore"):
            for number in range(max(40, len(wanted) // 5)):
                scaling = np.exp(point)
                factors = self.origins / (kernel @ scaling)
                arrivals = scaling * (factors @ kernel)
                error = np.abs(arrivals - wanted).sum()
                if error < best_error:
                    best_error, best_point, best_factors, best_at = error, point, factors, number
                gap = np.log(wanted / arrivals)
                image = point + gap
                if error <= tolerance or number - best_at > 8 or not np.abs(image).max() < 100:
                    break
                gap *= root
                point, used = image, min(number, _MEMORY)
                if used:
                    slot = (number - 1) % _MEMORY
                    steps[slot], changes[slot] = image - last_image, gap - last_gap
                    gram = changes[:used] @ changes[:used].T
                    gram.flat[:: used + 1] *= 1 + 1e-10
                    mix, failed = scipy.linalg.lapack.dposv(gram, changes[:used] @ gap)[1:]
                    point = image if failed else image - mix @ steps[:used]
                last_image, last_gap = image, gap
        return Solution(shift + np.log(best_factors), start + best_point), bool(best_error <= tolerance)

    def _newton(self, cost: Matrix, scale: float, start: Vector, tolerance: float, most: int) -> tuple[Solution, bool]:
        """Minimise the convex sum_i a[i] log sum_j exp(g[j] - scale C[i, j]) - b . g."""
        kernel, origins, wanted = self._kernel, self.origins, self.destinations
        columns, damping = start, 1.0
        for _ in range(most):
            shift = fill_kernel(cost, scale, columns, kernel)
            totals = kernel.sum(axis=1)
            solution = Solution(shift + np.log(origins / totals), columns)
            kernel *= (np.sqrt(origins) / totals)[:, None]
            arrivals = np.sqrt(origins) @ kernel
            error = np.abs(arrivals - wanted).sum()
            if error <= tolerance or not np.isfinite(error):
                return solution, bool(error <= tolerance)
            # Where flows have all but vanished the curvature is nil, and the damping alone sets the step.
            ridge = damping * (np.abs(arrivals - wanted) + error * wanted) / _LONGEST_STEP
            step = solve_columns(kernel, arrivals + ridge, wanted - arrivals)
            step *= min(1, 3 * _LONGEST_STEP / np.abs(step).max())
            length, promised = 1.0, (wanted - arrivals) @ step
            while length > 1e-8:
                growth = np.log1p(np.maximum(kernel @ np.expm1(length * step) / np.sqrt(origins), -1 + 1e-16))
                if origins @ growth - length * (wanted @ step) <= -0.1 * length * promised + 1e-16 * np.abs(step).max():
                    break
                length /= 2
            damping = max(damping / 4, 1e-3) if length == 1 else min(damping * 4, 1e3)
            columns = columns + length * step
        return solution, False


def solve_columns(halved: Matrix, diagonal: Vector, right: Vector | Matrix) -> Vector | Matrix:
    """Solve (diag(diagonal) - H'H) x = right, where H is the plan with each row over the root of its sum.

    This is the system for the columns' potentials once the rows' are eliminated. It leaves a constant free.
    """
    system = scipy.linalg.blas.dsyrk(-1.0, halved.T)
    system.flat[:: len(system) + 1] += diagonal * (1 + 1e-12)
    factor, failed = scipy.linalg.lapack.dpotrf(system, overwrite_a=True, clean=False)
    if failed:
        return solve_columns(halved, diagonal * (1 + 1e-6) + 1e-300, right)
    return np.asarray(scipy.linalg.lapack.dpotrs(factor, right)[0])


def transport_plan(cost: Matrix, origins: Vector, destinations: Vector, epsilon: float) -> Matrix:
    """The plan for any margins with equal totals, in their units. An infinite cost bars a move."""
    if not (np.isfinite(epsilon) and epsilon > 0):
        raise SkillshiftError(f"epsilon must be a positive number, not {epsilon}.")
    if not all(np.isfinite(each).all() and (each >= 0).all() and each.any() for each in (origins, destinations)):
        raise SkillshiftError("Margins must be numbers that are not negative, and not all 0.")
    total = origins.sum()
    if abs(total - destinations.sum()) > 1e-9 * total:
        raise SkillshiftError(
            f"The origins total {total:,.10g} and the destinations {destinations.sum():,.10g}; they must be equal."
        )
    cells = np.ix_(origins > 0, destinations > 0)
    whole = origins.all() and destinations.all()
    used = np.ascontiguousarray(cost if whole else cost[cells], np.float64)
    possible = np.isfinite(used)
    if not (used > -np.inf).all():
        raise SkillshiftError("A cost is missing. Use infinity to bar a move.")
    if not (possible.any(axis=0).all() and possible.any(axis=1).all()):
        raise SkillshiftError("An occupation with workers has all of its moves barred.")
    problem = Transport(origins[origins > 0] / total, destinations[destinations > 0] / destinations.sum())
    flows = problem.plan(used, 1 / epsilon, problem.solve(used, 1 / epsilon))
    flows *= total
    if whole:
        return flows
    plan = np.zeros(cost.shape)
    plan[cells] = flows
    return plan


def sinkhorn(
    cost: pd.DataFrame, origins: "pd.Series[float]", destinations: "pd.Series[float]", epsilon: float = 1.0
) -> pd.DataFrame:
    """The flows P from `origins` to `destinations` that minimise sum(P C) + epsilon sum(P (log P - 1)).

    The margins are matched to the rows and columns of `cost` by label, never by position. They are met to 1e-9 of
    their total, or an error is raised. See Cuturi (2013), Sinkhorn distances.

    >>> cost = pd.DataFrame([[1, 2], [2, 1]], ["a", "b"], ["a", "b"])
    >>> half = pd.Series(0.5, ["a", "b"])
    >>> sinkhorn(cost, half, half, 0.001).round(9).to_numpy().tolist()
    [[0.5, 0.0], [0.0, 0.5]]
    """
    margins = [pd.Series(each, dtype=float) for each in (origins, destinations)]
    for name, margin, known in zip(("origins", "destinations"), margins, (cost.index, cost.columns), strict=True):
        if margin.index.has_duplicates or known.has_duplicates:
            raise SkillshiftError(f"A code occurs twice among the {name}, or among their costs.")
        if len(absent := margin.index.difference(known, sort=False)):
            raise SkillshiftError(f"These {name} have no costs: {listed(map(repr, absent))}.")
    aligned = cost.loc[margins[0].index, margins[1].index]
    plan = transport_plan(aligned.to_numpy(float), np.asarray(margins[0]), np.asarray(margins[1]), epsilon)
    return pd.DataFrame(plan, aligned.index, aligned.columns)
