"""Intervals and paired tests."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from kgservice.evaluation.report import Estimate, Row

# Every figure is one sum over another: a mean, a share of edges, or a micro-averaged F1.
# A sample holds what each pair of texts adds to the two sums.
Sample = Mapping[int, tuple[float, float]]

RESAMPLES = 2000
BATCH = 100
DIGITS = 5


@dataclass(frozen=True)
class Resampling:
    """Pairs are drawn whole, since their paths are not independent; and where `topics` tells them, so are topics."""

    seed: int
    topics: Sequence[Hashable] = ()  # For each pair.

    def estimate(self, sample: Sample) -> Estimate | None:
        """Return the figure with its percentile bootstrap interval."""
        parts = self._parts(sample, list(sample))
        return self._interval(lambda drawn, axis: _ratio(parts[drawn]), len(parts)) if parts[:, 1].any() else None

    def paired(self, first: Sample, second: Sample) -> Row:
        """On the pairs that both have: the first figure less the second, and a two-sided permutation test of it."""
        shared = [pair for pair in first if pair in second]
        parts = np.vstack([self._parts(first, shared), self._parts(second, shared)])
        count = len(parts) // 2
        if count < 2:
            return {"pairs": len(shared), "difference": None, "p": None}

        def difference(ones: np.ndarray, others: np.ndarray, axis: int = -1) -> np.ndarray:
            return np.asarray(_ratio(parts[ones]) - _ratio(parts[others]))

        test = stats.permutation_test(
            (np.arange(count), np.arange(count) + count),
            difference,
            permutation_type="samples",
            n_resamples=2 * RESAMPLES,
            batch=BATCH,
            rng=self.seed,
        )
        gap = self._interval(lambda drawn, axis: difference(drawn, drawn + count), count)
        return {"pairs": len(shared), "difference": gap, "p": round(float(test.pvalue), DIGITS)}

    def against_first(self, measures: Mapping[str, Mapping[str, Sample]]) -> list[Row]:
        """For each measure, test the first method against each other one."""
        rows: list[Row] = []
        for measure, samples in measures.items():
            (first, ours), *others = samples.items()
            rows += [
                {"measure": measure, "method": first, "against": name, **self.paired(ours, theirs)}
                for name, theirs in others
            ]
        return rows

    def _parts(self, sample: Sample, pairs: Sequence[int]) -> np.ndarray:
        sums: dict[Hashable, np.ndarray] = {}
        for pair in pairs:
            topic = self.topics[pair] if self.topics else pair
            sums[topic] = sums.get(topic, 0) + np.array(sample[pair], float)
        return np.array(list(sums.values())).reshape(-1, 2)

    def _interval(self, statistic: Callable[[np.ndarray, int], np.ndarray], count: int) -> Estimate:
        everything = np.arange(count)
        figures = [statistic(everything, -1)]
        if count > 1:
            drawn = stats.bootstrap(
                (everything,), statistic, n_resamples=RESAMPLES, batch=BATCH, method="percentile", rng=self.seed
            )
            figures += drawn.confidence_interval
        return Estimate(*(round(float(figure), DIGITS) for figure in figures))


def _ratio(parts: np.ndarray) -> np.ndarray:
    sums = parts.sum(axis=-2)
    return np.asarray(sums[..., 0] / np.where(sums[..., 1], sums[..., 1], 1))
