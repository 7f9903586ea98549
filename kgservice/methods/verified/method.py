"""The three steps, for a batch of pairs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from kgservice.methods.base import Question
from kgservice.methods.verified.paths import paths, phrases
from kgservice.methods.verified.proposers import Proposer
from kgservice.methods.verified.scoring import Evidence, gather, probability, vouched_probability
from kgservice.models.minilm import MiniLM
from kgservice.models.verifier import Verifier
from kgservice.records import CONCEPTNET, Edge, rounded
from kgservice.vocabulary.relations import triple_key
from kgservice.vocabulary.terms import lemma

PREDICTED, COMMON_FACT, VOUCHED_FOR = range(3)


class Verified:
    def __init__(self, proposers: Sequence[Proposer], verifier: Verifier, minilm: MiniLM) -> None:
        self._proposers = proposers
        self._verifier = verifier
        self._minilm = minilm

    def search(self, questions: Sequence[Question]) -> None:
        passed = [*map(_passed, questions, self.scored(questions))]
        vectors = self._minilm.vectors(chain.from_iterable(map(phrases, questions, passed)))
        for question, edges in zip(questions, passed, strict=True):
            question.ranking.add(paths(question, edges, vectors))

    def scored(self, questions: Sequence[Question]) -> list[list[Edge]]:
        proposed = candidates(questions, self._proposers)
        cases = [(q.texts, [edge.triple for edge in edges]) for q, edges in zip(questions, proposed, strict=True)]
        evidence = gather(cases, self._verifier, self._minilm)
        return [[*map(self._with_score, *both)] for both in zip(proposed, evidence, strict=True)]

    def _with_score(self, edge: Edge, evidence: Evidence) -> Edge:
        score = vouched_probability if _standing(edge) == VOUCHED_FOR else probability
        return replace(edge, score=rounded(score(evidence, self._verifier.calibration)))


def _standing(edge: Edge) -> int:
    if edge.status == "predicted":
        return PREDICTED
    return COMMON_FACT if (edge.status, edge.origin) == ("fact", CONCEPTNET) else VOUCHED_FOR


def _passed(question: Question, edges: Sequence[Edge]) -> list[Edge]:
    """What is in the ranking already, a user has accepted."""
    ranked = {triple_key(*triple) for path in question.ranking.paths for triple in path.triples}
    return [edge for edge in edges if edge.score >= question.ranking.floor and triple_key(*edge.triple) not in ranked]


def candidates(questions: Sequence[Question], proposers: Sequence[Proposer]) -> list[list[Edge]]:
    """Each admissible triple once, in the order of the proposers, as the verifier has learned to expect."""
    found: list[dict[str, Edge]] = [{} for _ in questions]
    for proposer in proposers:
        for question, edges, distinct in zip(questions, proposer(questions), found, strict=True):
            for edge in edges:
                if lemma(edge.head) != lemma(edge.tail) and question.admits(edge):
                    key = triple_key(*edge.triple)
                    distinct[key] = max(distinct.get(key, edge), edge, key=_standing)
    return [list(distinct.values()) for distinct in found]
