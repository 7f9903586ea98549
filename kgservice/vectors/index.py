"""A FAISS index on disk. It is derived from the graph, and named after the revision that it shows."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import cast

import faiss
import numpy as np

from kgservice import settings
from kgservice.errors import GraphError, SetupError
from kgservice.files import derived_once
from kgservice.progress import progress

Batches = Iterable[tuple[list[str], np.ndarray]]  # URIs with their vectors.

EXACT_UP_TO = 20_000
RECALL = 0.995  # At 10, on a sample of the vectors themselves: a margin over the 0.98 that is promised.
SAMPLE_SIZE = 300


class VectorIndex:
    def __init__(self, kind: str, revision: str, count: Callable[[], int], batches: Callable[[], Batches]) -> None:
        """Open the index for this revision, building it from `batches` and dropping stale ones if need be."""
        place = settings.home() / "indexes" / kind / revision
        folder = derived_once(place, lambda draft: _build(count(), batches(), draft))
        try:
            # Mapped, not read: one look-up touches a few percent of the file.
            self._index = faiss.read_index(str(folder / "vectors.faiss"), 0 if _gpus() else faiss.IO_FLAG_MMAP)
            self._uris = (folder / "uris.txt").read_bytes().split(b"\n")
        except (RuntimeError, OSError) as error:
            raise SetupError(f"The index in {folder} is damaged. Delete that folder; it is made again.") from error
        if _gpus():
            self._index = faiss.index_cpu_to_all_gpus(self._index)

    def nearest(self, vector: np.ndarray, count: int) -> list[tuple[str, float]]:
        """Return URIs with their cosines, the nearest first."""
        if not len(self):
            return []
        [cosines], [rows] = self._index.search(vector[None].astype(np.float32), min(count, len(self)))
        return [
            (self._uris[row].decode(), float(cosine)) for row, cosine in zip(rows, cosines, strict=True) if row >= 0
        ]

    def __len__(self) -> int:
        return int(self._index.ntotal)


def _gpus() -> int:
    return int(faiss.get_num_gpus())


def _build(count: int, batches: Batches, folder: Path) -> None:
    uris: list[str] = []
    matrix = np.empty((0, 1), np.float32)
    with progress("Indexing vectors (once for each load)", count) as advance:
        for names, vectors in batches:
            if not uris:
                matrix = np.empty((count, vectors.shape[1]), np.float32)
            if len(uris) + len(names) > count:
                raise GraphError("The graph grew while it was being indexed. Try again once the load has ended.")
            matrix[len(uris) : len(uris) + len(names)] = vectors
            uris += names
            advance(len(names))
        matrix = matrix[: len(uris)]
        faiss.normalize_L2(matrix)
        # FAISS's own writer would hide that a disk is full.
        (folder / "vectors.faiss").write_bytes(faiss.serialize_index(_index_of(matrix)).data)
    (folder / "uris.txt").write_bytes("\n".join(uris).encode())


def _index_of(matrix: np.ndarray) -> faiss.Index:
    """An inverted file, which unlike HNSW has a GPU form. It probes as many cells as its own data needs."""
    count, dimensions = matrix.shape
    if count <= EXACT_UP_TO:
        flat = faiss.IndexFlatIP(dimensions)
        flat.add(matrix)
        return flat
    cells = round(2 * math.sqrt(count))
    index = cast(faiss.IndexIVF, faiss.index_factory(dimensions, f"IVF{cells},SQfp16", faiss.METRIC_INNER_PRODUCT))
    index.cp.max_points_per_centroid = 64
    index.train(matrix)
    index.add(matrix)
    queries = matrix[np.random.default_rng(0).choice(count, SAMPLE_SIZE, replace=False)]
    _, exact = faiss.knn(queries, matrix, 10, faiss.METRIC_INNER_PRODUCT)
    while index.nprobe < cells:
        _, found = index.search(queries, 10)
        if np.mean([np.isin(wanted, given) for wanted, given in zip(exact, found, strict=True)]) >= RECALL:
            break
        index.nprobe = min(cells, math.ceil(index.nprobe * 1.5))
    return index
