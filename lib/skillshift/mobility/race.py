"""The race of distances on one sample of moves, with its uncertainty, its learned costs and its residuals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import xlogy

from skillshift.measures.flows import Flows
from skillshift.mobility.distances import STAY_OR_MOVE
from skillshift.mobility.fitting import Fit, Observed, fit_costs, inverse
from skillshift.mobility.transport import Matrix, Vector

_RESIDUALS = 25


def grid_table(observed: Observed, distances: Mapping[str, Matrix], epsilons: Vector) -> pd.DataFrame:
    rows = pd.concat(
        pd.DataFrame({"distance": name, "epsilon": epsilons, "kl": observed.race(each, epsilons)})
        for name, each in distances.items()
    )
    return rows.assign(explained=_explained(rows["kl"].to_numpy(), observed))


def _explained(kl: Vector, observed: Observed) -> Vector:
    return 1 - kl / (observed.independence if observed.independence > 1e-10 else np.nan)


def best_kl(fit: Fit, observed: Observed) -> float:
    """A temperature is positive, so a distance that attracts does no better than independence."""
    return fit.kl if fit.coefficients[0] > 0 else observed.independence


@dataclass(frozen=True)
class Race:
    flows: Flows
    movers: bool
    distances: Mapping[str, Matrix]
    observed: Observed
    fits: Mapping[str, Fit]

    @classmethod
    def run(cls, flows: Flows, distances: Mapping[str, Matrix], *, movers: bool) -> "Race":
        """Among movers, staying or moving tells no pair from another, so it does not enter."""
        entered = {name: each for name, each in distances.items() if not (movers and name == STAY_OR_MOVE)}
        observed = Observed(flows.matrix(flows.weight), movers=movers)
        return cls(
            flows, movers, entered, observed, {name: fit_costs(observed, [each]) for name, each in entered.items()}
        )

    def verdict(self, draws: int, random: np.random.Generator) -> pd.DataFrame:
        """Each distance at its own fitted temperature, with 95% bootstrap intervals."""
        kl = np.array([best_kl(fit, self.observed) for fit in self.fits.values()])
        slopes = np.array([fit.coefficients[0] for fit in self.fits.values()])
        winner = int(kl.argmin())
        table = {
            "distance": list(self.fits),
            "epsilon": _temperature(slopes),
            "kl": kl,
            "explained": _explained(kl, self.observed),
        }
        table |= {"behind": kl - kl[winner], "rank": 1 + (kl[:, None] > kl + 1e-10).sum(axis=1)}
        drawn = [self._draw(random) for _ in range(draws)] or [np.full((2, len(kl)), np.nan)]
        kls, drawn_slopes = np.stack(drawn, axis=1)

        def interval(estimate: Vector, values: Matrix) -> tuple[Vector, Vector]:
            # Resampling empties more cells, which inflates every KL; so the draws give the spread, not the centre.
            low, high = estimate + np.quantile(values - values.mean(axis=0), [0.025, 0.975], axis=0)
            return low, high

        table["kl_low"], table["kl_high"] = np.maximum(interval(kl, kls), 0)
        table["behind_low"], table["behind_high"] = interval(kl - kl[winner], kls - kls[:, [winner]])
        table["epsilon_high"], table["epsilon_low"] = map(_temperature, interval(slopes, drawn_slopes))
        table["wins"] = np.bincount(kls.argmin(axis=1), minlength=len(kl)) / (draws or np.nan)
        return pd.DataFrame(table)

    def _draw(self, random: np.random.Generator) -> Matrix:
        flows = self.flows.resampled(random)
        observed = Observed(flows.matrix(flows.weight), movers=self.movers, tolerance=1e-5)
        fits = [fit_costs(observed, [self.distances[name]], fit) for name, fit in self.fits.items()]
        return np.array([[best_kl(fit, observed) for fit in fits], [fit.coefficients[0] for fit in fits]])

    def mix(self) -> tuple[list[str], Fit]:
        """All distances at once. Without stayers, the cost of staying would be infinite, so it is left out."""
        stayers = (self.flows.source == self.flows.target).any()
        names = [name for name in self.distances if stayers or name != STAY_OR_MOVE]
        return names, fit_costs(self.observed, [self.distances[name] for name in names])

    def cost_table(self, names: list[str], fit: Fit) -> pd.DataFrame:
        """Coefficients, weights in the mix and the temperature, with errors clustered by person."""
        assert fit.residuals is not None
        flows, observed = self.flows, self.observed
        cells = np.searchsorted(observed.rows, flows.source), np.searchsorted(observed.columns, flows.target)
        pulls = [each[cells] * flows.weight / observed.total for each in fit.residuals]
        by_unit = np.array([np.bincount(flows.unit, each, len(flows.heads)) for each in pulls])
        bread = inverse(fit.curvature)
        covariance = bread @ (by_unit / np.maximum(flows.heads, 1)) @ by_unit.T @ bread
        theta = fit.coefficients
        total = theta.sum() if theta.sum() > 0 else np.nan
        of_weights = (np.eye(len(theta)) - theta[:, None] / total) / total
        return pd.DataFrame({
            "distance": names,
            "coefficient": theta,
            "coefficient_error": np.sqrt(np.abs(np.diag(covariance))),
            "weight": theta / total,
            "weight_error": np.sqrt(np.abs(np.diag(of_weights @ covariance @ of_weights.T))),
            "epsilon": 1 / total,
            "epsilon_error": np.sqrt(np.abs(covariance.sum())) / total**2,
            "kl": fit.kl,
            "explained": _explained(np.array([fit.kl]), observed)[0],
        })  # fmt: skip

    def residuals(self, codes: pd.Index) -> pd.DataFrame:
        """Per distance, the moves that it most underrates and most overrates, by signed root deviance."""
        observed, tables = self.observed, []
        heads, count = observed.block(self.flows.respondents_by_pair()), self.flows.count.sum()
        for name, fit in self.fits.items():
            assert fit.plan is not None
            seen, fitted = observed.shares, np.maximum(fit.plan, 1e-300)
            deviance = 2 * count * np.maximum(xlogy(seen, seen / fitted) - seen + fitted, 0)
            residual = np.sign(seen - fitted) * np.sqrt(deviance) * (observed.rows[:, None] != observed.columns)
            order = np.argsort(residual, axis=None)
            worst = np.unique(np.concatenate([order[:_RESIDUALS], order[-_RESIDUALS:]]))
            cells = np.unravel_index(worst[residual.flat[worst] != 0], residual.shape)
            tables.append(pd.DataFrame({
                "distance": name,
                "source": codes[observed.rows[cells[0]]],
                "target": codes[observed.columns[cells[1]]],
                "observed": seen[cells] * observed.total,
                "fitted": fitted[cells] * observed.total,
                "residual": residual[cells],
                "respondents": heads[cells],
            }))  # fmt: skip
        return pd.concat(tables)


def _temperature(slopes: Vector) -> Vector:
    return 1 / np.where(slopes > 1e-9, slopes, np.nan)
