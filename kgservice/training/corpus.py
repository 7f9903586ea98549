"""The model-labelled data of the explainer and the verifier. `data/README.md` says how it was made."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kgservice.errors import InputError
from kgservice.files import digest
from kgservice.loaders.datasets import TRAINING_URLS, DataSet
from kgservice.records import DataSetName, Mark, Texts, Triple
from kgservice.vocabulary.relations import spelled
from kgservice.vocabulary.terms import normalise

FOLDER = Path(__file__).parent / "data"
OUTSIDE_PAIRS = {DataSetName.EXPLAGRAPHS: 2368, DataSetName.COPA_SSE: 1000}


class Explained(NamedTuple):
    texts: Texts
    triples: list[Triple]  # Empty if the texts are unrelated.


class Marked(NamedTuple):
    texts: Texts
    triples: list[Triple]  # In the order in which they were proposed.
    marks: list[Mark | None]
    origins: Sequence[str] = ()

    @property
    def useful(self) -> list[Triple]:
        return [triple for triple, mark in zip(self.triples, self.marks, strict=True) if mark == Mark.USEFUL]


def is_set_aside(text_a: str) -> bool:
    """A tenth of the public sets is kept for reported figures: by the first text, which several pairs may share."""
    return int(digest(text_a.strip()), 16) % 10 == 0


def outside_pairs(*datasets: DataSet) -> dict[str, Explained]:
    """The public sets are not ours to ship, so the data names their pairs, as in `copa-sse:17`.

    Those that are set aside are left out, so that naming one fails.
    """
    for dataset in datasets:
        if len(dataset.golds) != OUTSIDE_PAIRS[dataset.name]:
            raise InputError(f"{dataset.path} is not the file that the data refers to: {TRAINING_URLS[dataset.name]}.")
    return {
        f"{dataset.name}:{pair.id}": Explained((pair.text_a, pair.text_b), [_tidy(*triple) for triple in triples])
        for dataset in datasets
        for pair, _, triples in dataset.golds
        if not is_set_aside(pair.text_a)
    }


def explained_pairs(outside: Mapping[str, Explained]) -> Iterator[Explained]:
    for *texts, cell in chain.from_iterable(map(_rows, sorted(FOLDER.glob("explained/*.tsv")))):
        given = outside[texts[0]] if len(texts) == 1 else Explained((texts[0], texts[1]), [])
        named = [] if cell == "none" else cell.split("; ")
        yield given._replace(triples=[given.triples[int(t)] if t.isdigit() else _tidy(*t.split(" | ")) for t in named])


def marked_rounds(outside: Mapping[str, Explained]) -> list[list[Marked]]:
    """Each round's pairs were marked after the verifier had learned those of the rounds before."""
    return [[_marked(row, outside) for row in _rows(file)] for file in sorted(FOLDER.glob("marked/*.tsv"))]


def _marked(row: list[str], outside: Mapping[str, Explained]) -> Marked:
    *texts, cell = row
    text_a, text_b = (outside[text].texts[side] if _is_id(text) else text for side, text in enumerate(texts))
    candidates = [text.split(" | ") for text in cell.split("; ")]
    return Marked(
        (text_a, text_b),
        [(head, relation, tail) for head, relation, tail, _, _ in candidates],
        [Mark(int(mark)) if mark.isdigit() else None for *_, mark in candidates],
        [origin for *_, origin, _ in candidates],
    )


def _is_id(text: str) -> bool:
    return text.partition(":")[0] in OUTSIDE_PAIRS


def _tidy(head: str, relation: str, tail: str) -> Triple:
    """ExplaGraphs writes "antonym of"."""
    return normalise(head), spelled(relation.replace("nym of", "nym")), normalise(tail)


def _rows(file: Path) -> list[list[str]]:
    return [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()[1:]]
