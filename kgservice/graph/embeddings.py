"""Numberbatch's vectors into the graph, and out again for the index."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from kgservice.cypher import query
from kgservice.errors import InputError
from kgservice.files import digest
from kgservice.graph.connection import Connection, Transaction
from kgservice.graph.loading import LoadReport, stream_load
from kgservice.iteration import batched
from kgservice.loaders.numberbatch import Embedding
from kgservice.loaders.source import Skipped, Source

BATCH_SIZE = 2000


def load_embeddings(connection: Connection, source: Source, rows: Iterable[Embedding | Skipped]) -> LoadReport:
    return stream_load(source, rows, _prepare, lambda batch: connection.write(partial(_store, *batch)), size=BATCH_SIZE)


def _prepare(embeddings: list[Embedding]) -> tuple[list[tuple[str, list[float]]], str]:
    content = hashlib.sha256()
    for uri, vector in embeddings:
        content.update(uri.encode() + vector.tobytes())
    distinct = dict(reversed(embeddings))
    return [(uri, vector.tolist()) for uri, vector in distinct.items()], content.hexdigest()


def _store(rows: list[tuple[str, list[float]]], content: str, transaction: Transaction) -> int:
    [state] = transaction.run("store_state")
    dimensions = len(rows[0][1])
    if state["dimensions"] not in (None, dimensions):
        raise InputError(f"These vectors have {dimensions} numbers, and the stored ones {state['dimensions']}.")
    added: int = transaction.run("load_vectors", rows=rows)[0]["added"]
    if added:
        transaction.run("store_vectors_loaded", vectors=digest(state["vectors"], content), dimensions=dimensions)
    return added


def all_embeddings(connection: Connection) -> Iterator[tuple[list[str], np.ndarray]]:
    for rows in batched(connection.stream(query("vectors_all"), {}), BATCH_SIZE):
        yield [row["uri"] for row in rows], np.array([row["vector"] for row in rows], np.float32)
