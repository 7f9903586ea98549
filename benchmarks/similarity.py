"""The FAISS index at Numberbatch's real size, on clustered vectors, beside exact search.

python -m benchmarks.similarity
"""

import numpy as np

from benchmarks.harness import scratch_home, timed
from kgservice.vectors.index import VectorIndex

COUNT, WIDTH, QUERIES = 516_782, 300, 300
THEMES, CLUSTERS = 200, 20_000


def clustered(count: int) -> np.ndarray:
    """Small clusters within broad themes. A vector's nearest neighbours have cosines of about 0.65."""
    random = np.random.default_rng(0)

    def noise(rows: int) -> np.ndarray:
        return random.standard_normal((rows, WIDTH), np.float32)

    centres = 0.7 * noise(THEMES)[random.integers(THEMES, size=CLUSTERS)] + noise(CLUSTERS)
    vectors = centres[random.integers(CLUSTERS, size=count)] + noise(count)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def main() -> None:
    stored, queries = np.split(clustered(COUNT + QUERIES), [COUNT])
    with scratch_home():
        uris = [*map(str, range(COUNT))]
        building, index = timed(lambda: VectorIndex("generated", "1", lambda: COUNT, lambda: [(uris, stored)]))
        ours = [timed(lambda query=query: index.nearest(query, 10)) for query in queries]
    exact = [timed(lambda query=query: np.argpartition(-(stored @ query), 10)[:10].tolist()) for query in queries]
    hits = [len({int(uri) for uri, _ in found} & set(best)) for (_, found), (_, best) in zip(ours, exact, strict=True)]
    median, slowest = np.percentile([1000 * seconds for seconds, _ in ours], [50, 99])
    print(f"Built in {building:.0f} s. Recall@10: {np.mean(hits) / 10:.3f}")
    print(f"A look-up: {median:.2f} ms (99th percentile {slowest:.2f} ms)")
    print(f"Exact search: {1000 * np.median([seconds for seconds, _ in exact]):.1f} ms")


if __name__ == "__main__":
    main()
