"""What a user has accepted comes first, whatever the method."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kgservice.methods.base import Link, Wanted
from kgservice.records import USER, Decision, Edge, Path
from kgservice.vocabulary.terms import differ_in_number_only, lemma


class Accepted:
    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._accepted: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        for decision in decisions:
            if decision.verdict == "accepted":
                self._accepted[lemma(decision.head), lemma(decision.tail)].append(decision)

    def paths(self, wanted: Wanted) -> list[list[Path]]:
        return [[_path(link, edge) for edge in self._edges(link) if question.admits(edge)] for question, link in wanted]

    def _edges(self, link: Link) -> Iterator[Edge]:
        """Whoever accepts "tire PartOf car" has said nothing of "tired"."""
        for head, tail in ((link.source.name, link.target.name), (link.target.name, link.source.name)):
            for decision in self._accepted.get((lemma(head), lemma(tail)), ()):
                if differ_in_number_only(head, decision.head) and differ_in_number_only(tail, decision.tail):
                    yield Edge(head, decision.relation, tail, 1.0, USER, "accepted")


def _path(link: Link, edge: Edge) -> Path:
    return replace(link.path([edge]), source_span=link.source.span, target_span=link.target.span)
