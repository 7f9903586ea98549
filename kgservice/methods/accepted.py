"""What a user has accepted comes first, whatever the method."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kgservice.methods.base import Link, Method, Wanted
from kgservice.records import USER, Decision, Edge, Path
from kgservice.vocabulary.terms import lemma


class WithAccepted:
    def __init__(self, method: Method, decisions: Iterable[Decision]) -> None:
        self._method = method
        self._relations: dict[tuple[str, str], list[str]] = defaultdict(list)
        for head, relation, tail, verdict in decisions:
            if verdict == "accepted":
                self._relations[lemma(head), lemma(tail)].append(relation)

    def paths(self, wanted: Wanted) -> list[list[Path]]:
        return [
            [link.path([edge]) for edge in self._edges(link) if question.admits(edge)] + paths
            for (question, link), paths in zip(wanted, self._method.paths(wanted), strict=True)
        ]

    def _edges(self, link: Link) -> Iterator[Edge]:
        for head, tail in (link, link[::-1]):
            for relation in self._relations.get((lemma(head.name), lemma(tail.name)), ()):
                yield Edge(head.name, relation, tail.name, 1.0, USER, "accepted")
