"""Numberbatch in word2vec's text layout, with bare English keys or with URIs."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgservice import settings
from kgservice.downloads import download
from kgservice.errors import InputError
from kgservice.loaders.conceptnet import OTHER_LANGUAGE, uri_prefixes
from kgservice.loaders.source import Skipped, Source
from kgservice.progress import progress
from kgservice.vocabulary.terms import MAX_TERM_LENGTH

URL = "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch"


class Embedding(NamedTuple):
    uri: str
    vector: np.ndarray


def fetch_numberbatch(*, english: bool) -> Path:
    """No checksum is published; gzip's own guards against damage."""
    name = f"numberbatch{'-en' if english else ''}-19.08.txt.gz"
    with progress(f"Fetching {name} (once)", None) as advance:
        return download(f"{URL}/{name}", None, settings.cache() / "data" / name, advance)


def read_numberbatch(source: Source, languages: Collection[str] | None = ("en",)) -> Iterator[Embedding | Skipped]:
    lines = source.lines()
    header = re.fullmatch(r"\d+ ([1-9]\d{0,5})\s*", next(lines, ""))
    if not header:
        raise InputError(f"{source.place(1)}: expected Numberbatch's header, such as '516782 300'.")
    dimensions, wanted = int(header[1]), uri_prefixes(languages)
    for number, line in enumerate(lines, 2):
        key, _, numbers = line.strip().partition(" ")
        if not key:
            continue
        uri = key if key.startswith("/c/") else f"/c/en/{key}"
        if not uri.startswith(wanted):
            yield OTHER_LANGUAGE
            continue
        try:
            vector = np.array(numbers.split(), np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if (
            len(vector) == dimensions
            and np.isfinite(vector).all()
            and uri.count("/") > 2
            and len(key) <= MAX_TERM_LENGTH
        ):
            yield Embedding(uri, vector)
        else:
            yield Skipped(f"expected a term and {dimensions} numbers", source.place(number))
