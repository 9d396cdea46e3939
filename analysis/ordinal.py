"""The cumulative logit model with crossed judge and clip intercepts, as R's `ordinal::clmm`."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components
from scipy.special import logit
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from analysis.errors import NotEstimable
from analysis.frames import rated
from analysis.laplace import Codes, Likelihood, Values

LEAST_LEVELS = 3
# Time grows with the cube of the smaller of the numbers of judges and clips.
MOST_LEVELS = 1000
MOST_CATEGORIES, MOST_SOURCES = 21, 50
# Beyond this, who judged what all but fixes the rating, and the approximation means nothing.
LARGEST_SD = 10
NOT_CONVERGED = "The ordinal model did not converge on these ratings."


@dataclass(frozen=True)
class OrdinalModel:
    loglik: float
    # Of "judge" and "clip", on the logit scale.
    sd: dict[str, float]
    # `estimate` and `se` of each source but the human, against the human.
    effects: pd.DataFrame
    # Named for the two ratings that each lies between, as "1|2".
    thresholds: pd.Series
    # Of the effects' estimates.
    covariance: pd.DataFrame

    def between(self, a: str, b: str) -> dict[str, float]:
        """How far one agent's effect lies above another's: its `estimate` and `se`."""
        signs = pd.Series({a: 1.0, b: -1.0}).reindex(self.effects.index, fill_value=0).to_numpy()
        return {
            "estimate": float(signs @ self.effects["estimate"].to_numpy()),
            "se": float(np.sqrt(signs @ self.covariance.to_numpy() @ signs)),
        }


def fit_ordinal(ratings: pd.DataFrame, human: str) -> OrdinalModel:
    """Fits logit P(rating ≤ k) = threshold[k] - effect[source] - u[judge] - u[clip].

    Maximum likelihood by Laplace approximation; standard errors from the observed information
    of all parameters. Rows with an empty cell are left out, a repeated rating counts again,
    and a point of the scale that nobody used gets no threshold.
    """
    rows = rated(ratings)
    agents = sorted(set(rows["source"]) - {human})
    _check_design(rows, human)
    points, category = np.unique(rows["rating"], return_inverse=True)
    source = pd.Index([human, *agents]).get_indexer(pd.Index(rows["source"]))
    _check_overlap(category, source, [human, *agents])

    few, many = sorted(("clip", "judge"), key=lambda factor: rows[factor].max())
    likelihood = Likelihood(category, source, rows[many].to_numpy(), rows[few].to_numpy())
    cuts = logit(np.bincount(category).cumsum()[:-1] / len(rows))
    start = np.r_[cuts[0], np.log(np.diff(cuts)), np.zeros(len(agents)), 0.7, 0.7]
    try:
        # On matrices this small, threads only wait for each other, above all on a busy machine.
        with threadpool_limits(1, "blas"), np.errstate(all="ignore"):
            loglik, vector, covariance = _maximise(likelihood, start)
    except (linalg.LinAlgError, ValueError) as error:
        raise NotEstimable(NOT_CONVERGED) from error

    thresholds, effects, sds = likelihood.unpack(vector)
    sd = dict(zip((many, few), np.abs(sds).tolist(), strict=True))
    if max(sd.values()) > LARGEST_SD:
        raise NotEstimable(NOT_CONVERGED)
    of_effects = covariance[len(cuts) : -2, len(cuts) : -2]
    errors = np.sqrt(np.diag(of_effects))
    return OrdinalModel(
        loglik,
        {"judge": sd["judge"], "clip": sd["clip"]},
        pd.DataFrame({"estimate": effects[1:], "se": errors}, pd.Index(agents, name="source")),
        pd.Series(thresholds, [f"{low:g}|{high:g}" for low, high in pairwise(points)]),
        pd.DataFrame(of_effects, agents, agents),
    )


def _check_design(rows: pd.DataFrame, human: str) -> None:
    judges, clips, sources, categories = rows.nunique()
    for fails, needed in (
        (not (rows["source"] == human).any(), "ratings of human clips"),
        (categories < 2, "ratings that vary"),
        (min(judges, clips) < LEAST_LEVELS, f"at least {LEAST_LEVELS} judges and as many clips"),
        (clips == sources, "more than one clip of a source"),
        (judges == len(rows), "judges who gave more than one rating"),
        (clips == len(rows), "clips that were rated more than once"),
        (categories > MOST_CATEGORIES, f"a scale of at most {MOST_CATEGORIES} points"),
        (sources > MOST_SOURCES, f"at most {MOST_SOURCES} sources"),
        (min(judges, clips) > MOST_LEVELS, f"at most {MOST_LEVELS:,} of either judges or clips"),
    ):
        if fails:
            raise NotEstimable(f"The ordinal model needs {needed}.")
    for factor in "judge", "clip":
        if rows.groupby(factor)["rating"].nunique().max() == 1:
            raise NotEstimable(f"The ordinal model needs ratings that vary within a {factor}.")


def _check_overlap(category: Codes, source: Codes, names: list[str]) -> None:
    """A rating holds its source between two thresholds. What is not held both ways drifts off."""
    count, size = len(names), len(names) + category.max()
    held = np.zeros((size, size), bool)
    has_upper, has_lower = category < category.max(), category > 0
    held[source[has_upper], count + category[has_upper]] = True
    held[count + category[has_lower] - 1, source[has_lower]] = True
    part = connected_components(sparse.csr_array(held), connection="strong")[1]
    if part.any():
        apart = ", ".join(str(name) for name, at in zip(names, part, strict=False) if at != part[0])
        raise NotEstimable(
            f"The ratings of {apart or 'the agents'} overlap too little with those of the humans "
            "for the ordinal model to put a size on the difference."
        )


def _maximise(likelihood: Likelihood, start: Values) -> tuple[float, Values, Values]:
    """The highest log likelihood, where it lies, and the covariance there."""
    # Searching in units of the curvature at the start takes a third as many steps.
    curvatures, axes = linalg.eigh(_information(likelihood, start))
    units = axes / np.sqrt(np.maximum(np.abs(curvatures), 1))

    def cost(position: Values) -> tuple[float, Values]:
        value, gradient = likelihood.cost(start + units @ position)
        return value, gradient @ units

    found = minimize(
        cost,
        np.zeros(len(start)),
        jac=True,
        method="L-BFGS-B",
        options={"gtol": 1e-5, "ftol": 1e-13, "maxfun": 200},
    )
    vector = start + units @ found.x
    factor = linalg.cho_factor(_information(likelihood, vector))
    covariance = linalg.cho_solve(factor, np.eye(len(start)))
    if not np.abs(covariance @ linalg.solve(units.T, found.jac)).max() < 1e-3:
        raise linalg.LinAlgError("a Newton step would still move the estimates")
    return -float(found.fun), vector, covariance


def _information(likelihood: Likelihood, vector: Values, step: float = 1e-5) -> Values:
    gradient = likelihood.cost(vector)[1]
    moved = np.array([likelihood.cost(each)[1] for each in vector + step * np.eye(len(vector))])
    slopes: Values = (moved - gradient) / step
    return (slopes + slopes.T) / 2
