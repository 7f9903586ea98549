"""CN-100k (Li et al., 2016): tab-separated relation, head, tail and a number."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kgservice import settings
from kgservice.downloads import download
from kgservice.errors import InputError
from kgservice.loaders.source import Skipped, Source
from kgservice.loaders.triples import LAYOUT, read_triples
from kgservice.progress import progress
from kgservice.vocabulary.relations import CONCEPTNET_RELATIONS
from kgservice.vocabulary.terms import split_uri

URL = "https://ttic.uchicago.edu/~kgimpel/comsense_resources"
TABLE = replace(
    LAYOUT,
    optional={"weight": ("weight", "label", "true", "gold")},
    hint=f"{LAYOUT.hint} CN-100k's own layout has a fourth column, with 1 for a true triple.",
)


class Triple(NamedTuple):
    head: str
    relation: str
    tail: str
    weight: float = 1.0


def fetch_cn100k(part: str) -> Path:
    """Its authors publish no checksums; gzip's own guards against damage."""
    name = f"{part}.txt.gz"
    with progress(f"Fetching CN-100k's {name}", None) as advance:
        return download(f"{URL}/{name}", None, settings.cache() / "data" / "cn100k" / name, advance)


def read_examples(path: Path) -> list[Triple]:
    """Return the true triples of a file."""
    return [triple for triple in read_labelled(path) if triple.weight > 0]


def read_labelled(path: Path) -> list[Triple]:
    """Read a CN-100k file, or any table that `kg load triples` takes. A false triple weighs 0."""
    source = Source(path)
    if source.suffix in {".txt", ".tsv"}:
        first, *rest = next(source.lines(), "").split("\t")
        if len(rest) == 3 and (first in CONCEPTNET_RELATIONS or first.startswith("Not")):
            return _read_cn100k(path)
    triples = []
    for fact in read_triples(source, layout=TABLE):
        if isinstance(fact, Skipped):
            raise InputError(f"{fact.place}: {fact.reason}.")
        weight = 1.0 if fact.weight is None else fact.weight
        triples.append(Triple(split_uri(fact.head)[0], fact.relation, split_uri(fact.tail)[0], weight))
    return triples


def _read_cn100k(path: Path) -> list[Triple]:
    """The number is a weight in the training file, and elsewhere 1 or 0."""
    triples = []
    source = Source(path)
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        try:
            relation, head, tail, weight = map(str.strip, line.split("\t"))
            triples.append(Triple(head.lower(), relation, tail.lower(), float(weight)))
        except ValueError as error:
            raise InputError(
                f"{source.place(number)}: expected CN-100k's relation, head, tail and number, between tabs."
            ) from error
    return triples
