"""Intervals and paired tests. What is resampled is the sentence pair, since its paths are not independent."""

from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

import numpy as np
from scipy import stats

from kgservice.evaluation.report import Estimate, Row

Key = TypeVar("Key", bound=Hashable)

# Every figure is one sum over another: a mean, a share of edges, or a micro-averaged F1.
# A sample holds what each pair adds to the two sums.
Sample = Mapping[Key, tuple[float, float]]

RESAMPLES = 2000
BATCH = 100
DIGITS = 5


def estimate(sample: Sample[Key], seed: int) -> Estimate | None:
    """Return the figure with its percentile bootstrap interval."""
    parts = np.array(list(sample.values()), float).reshape(-1, 2)
    return _interval(lambda drawn, axis: _ratio(parts[drawn]), len(parts), seed) if parts[:, 1].any() else None


def paired(first: Sample[Key], second: Sample[Key], seed: int) -> Row:
    """On the pairs that both have: the first figure less the second, and a two-sided permutation test of it."""
    shared = [key for key in first if key in second]
    parts = np.array([sample[key] for sample in (first, second) for key in shared], float)
    count = len(shared)
    if count < 2:
        return {"pairs": count, "difference": None, "p": None}

    def difference(ones: np.ndarray, others: np.ndarray, axis: int = -1) -> np.ndarray:
        return np.asarray(_ratio(parts[ones]) - _ratio(parts[others]))

    test = stats.permutation_test(
        (np.arange(count), np.arange(count) + count),
        difference,
        permutation_type="samples",
        n_resamples=2 * RESAMPLES,
        batch=BATCH,
        rng=seed,
    )
    gap = _interval(lambda drawn, axis: difference(drawn, drawn + count), count, seed)
    return {"pairs": count, "difference": gap, "p": round(float(test.pvalue), DIGITS)}


def against_first(samples: Mapping[str, Sample[Key]], seed: int) -> list[Row]:
    (first, ours), *others = samples.items()
    return [{"method": first, "against": name, **paired(ours, theirs, seed)} for name, theirs in others]


def _ratio(parts: np.ndarray) -> np.ndarray:
    sums = parts.sum(axis=-2)
    return np.asarray(sums[..., 0] / np.where(sums[..., 1], sums[..., 1], 1))


def _interval(statistic: Callable[[np.ndarray, int], np.ndarray], count: int, seed: int) -> Estimate:
    everything = np.arange(count)
    figures = [statistic(everything, -1)]
    if count > 1:
        drawn = stats.bootstrap(
            (everything,), statistic, n_resamples=RESAMPLES, batch=BATCH, method="percentile", rng=seed
        )
        figures += drawn.confidence_interval
    return Estimate(*(round(float(figure), DIGITS) for figure in figures))
