"""The model-labelled data of the explainer and the verifier. `data/README.md` says how it was made."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from kgservice.loaders.datasets import DataSet
from kgservice.models.reading import Texts
from kgservice.records import Triple
from kgservice.vocabulary.terms import normalise

FOLDER = Path(__file__).parent / "data"


class Explained(NamedTuple):
    texts: Texts
    triples: list[Triple]  # None, if the texts are unrelated.


def outside_texts(*datasets: DataSet) -> dict[str, Texts]:
    """The public sets' texts are not ours to ship, so the data names them, as in `copa-sse:17`."""
    return {
        f"{dataset.name}:{pair.id}": (pair.text_a, pair.text_b) for dataset in datasets for pair, _, _ in dataset.golds
    }


def explained_pairs(outside: Mapping[str, Texts]) -> Iterator[Explained]:
    for *texts, cell in _rows("explained"):
        triples = [] if cell == "none" else [_triple(text) for text in cell.split("; ")]
        yield Explained(outside[texts[0]] if len(texts) == 1 else (texts[0], texts[1]), triples)


def _triple(text: str) -> Triple:
    head, relation, tail = text.split(" | ")
    return normalise(head), relation, normalise(tail)


def _rows(folder: str) -> Iterator[list[str]]:
    for file in sorted((FOLDER / folder).glob("*.tsv")):
        yield from (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()[1:])
