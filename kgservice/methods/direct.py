"""Direct links by COREC-LM (Becker et al., 2021, section 3.2)."""

from collections.abc import Iterator
from functools import cache

from kgservice.methods.base import Link, Wanted
from kgservice.models.corec import LABELS, Corec
from kgservice.records import Edge, Path, rounded
from kgservice.text.concepts import Concept
from kgservice.vocabulary.relations import CN13, PhraseType

THRESHOLD = 0.9


class DirectLinks:
    """Asks for both directions of a link, and keeps each relation that is likely and fits the phrases."""

    def __init__(self, corec: Corec) -> None:
        self._corec = corec

    def paths(self, wanted: Wanted) -> list[list[Path]]:
        scores = self._corec.scores((head.name, tail.name) for _, link in wanted for head, tail in _ends(link))
        found = []
        for question, link in wanted:
            edges = (
                Edge(head.name, LABELS[label], tail.name, rounded(score), "corec")
                for head, tail in _ends(link)
                for label in _fitting_labels(head.type, tail.type)
                if (score := scores[head.name, tail.name][label]) >= THRESHOLD
            )
            found.append([link.path([edge]) for edge in edges if question.admits(edge)])
        return found


def _ends(link: Link) -> Iterator[tuple[Concept, Concept]]:
    return ((head, tail) for head, tail in (link, link[::-1]) if _fitting_labels(head.type, tail.type))


@cache
def _fitting_labels(head: PhraseType, tail: PhraseType) -> list[int]:
    """The PoS filter."""
    return [LABELS.index(name) for name, joins in CN13.items() if head in joins.heads and tail in joins.tails]
