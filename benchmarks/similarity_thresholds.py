"""MiniLM's counterparts of the paper's Numberbatch cosines: those that as many pairs of words reach.

python -m benchmarks.similarity_thresholds NUMBERBATCH
"""

import sys
from itertools import islice
from pathlib import Path

import numpy as np

from kgservice.loaders.numberbatch import Embedding, read_numberbatch
from kgservice.loaders.source import Source
from kgservice.models.minilm import MiniLM
from kgservice.vectors.numberbatch import Numberbatch
from kgservice.vectors.space import unit
from kgservice.vocabulary.terms import split_uri

MAX_WORDS = 12_000


def high_cosines(vectors: list[np.ndarray]) -> np.ndarray:
    matrix = np.array(vectors)
    cosines = np.triu(matrix @ matrix.T, 1)
    return np.sort(cosines[cosines > 0.5])[::-1]


def main(path: Path) -> None:
    rows = list(islice((row for row in read_numberbatch(Source(path)) if isinstance(row, Embedding)), MAX_WORDS))
    theirs = high_cosines([unit(row.vector) for row in rows])
    ours = high_cosines(MiniLM().embed([split_uri(row.uri)[0] for row in rows]))
    for threshold in (Numberbatch.related, Numberbatch.same):
        count = int((theirs >= threshold).sum())
        print(f"Numberbatch {threshold}: {count:,} pairs of {len(rows):,} words; MiniLM {ours[count - 1]:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
