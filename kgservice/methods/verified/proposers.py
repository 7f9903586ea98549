"""Where candidates come from. Their edges have no score yet."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from kgservice.graph.knowledge import Knowledge
from kgservice.methods.base import Question
from kgservice.models.explainer import Explainer
from kgservice.models.minilm import MiniLM
from kgservice.records import CONCEPTNET, Edge, Triple
from kgservice.text.candidates import MAX_WORDS, Bond, Candidate
from kgservice.text.clauses import as_clause
from kgservice.text.mapping import map_to_graph
from kgservice.vectors.space import VectorSpace
from kgservice.vocabulary.relations import WEAK, PhraseType
from kgservice.vocabulary.terms import differ_in_number_only, lemma

CONCEPTNET_FACTS = 1
OWN_FACTS = 6

_PRONOUN = re.compile(
    r"\b(i|me|my|you|your|he|him|his|she|her|it|its|we|our|they|them|their|this|that|these|those|\w+sel(f|ves))\b"
    r"|\b(some|any|every)(one|body|thing)$"
)
_FRAGMENT = re.compile(
    r"^(and|or|but|of|is|are|not)\b|\b(and|or|but|of|to|for|with|from|by|at|is|are|be|too|very|not)$"
)


class Proposer(Protocol):
    def __call__(self, questions: Sequence[Question]) -> list[list[Edge]]:
        """Return each question's candidates, likeliest first."""


class Written:
    """The explainer's triples, in the graph's own names. One that the graph states is proposed as that fact."""

    def __init__(self, explainer: Explainer, knowledge: Knowledge, space: Callable[[], VectorSpace]) -> None:
        self._explainer = explainer
        self._knowledge = knowledge
        self._space = space

    def __call__(self, questions: Sequence[Question]) -> list[list[Edge]]:
        written = self._explainer.triples(question.texts for question in questions)
        triples = {triple for some in written.values() for triple in some if all(map(is_concept, triple[::2]))}
        names = self._names({end for triple in triples for end in triple[::2]})
        named = {(head, relation, tail): (names[head], relation, names[tail]) for head, relation, tail in triples}
        stored = self._knowledge.stating([*named.values(), *map(_affirmed, named.values())])

        def edges(triple: Triple) -> list[Edge]:
            same = [fact for fact in stored[triple] if all(map(differ_in_number_only, fact.triple[::2], triple[::2]))]
            is_contradicted = triple != _affirmed(triple) and stored[_affirmed(triple)]
            return same or ([] if is_contradicted else [Edge(*triple, 0, "explainer")])

        return [[e for t in written[question.texts] if t in named for e in edges(named[t])] for question in questions]

    def _names(self, terms: Iterable[str]) -> dict[str, str]:
        """A term's type is unknown here, so it takes no other form of its lemma than its singular or plural."""
        candidates = [Candidate(term, term, PhraseType.NP, Bond.FIXED, False, (0, 0)) for term in terms]
        return {candidate.term: candidate.term for candidate in candidates} | {
            term: name
            for (term, *_), name in map_to_graph(candidates, self._knowledge, self._space).items()
            if lemma(name) != lemma(term) or differ_in_number_only(name, term)
        }


def _affirmed(triple: Triple) -> Triple:
    return triple[0], triple[1].removeprefix("Not"), triple[2]


class Stored:
    """Facts with a specific relation between the two texts' concepts: those that read most like the texts."""

    def __init__(self, knowledge: Knowledge, minilm: MiniLM) -> None:
        self._knowledge = knowledge
        self._minilm = minilm

    def __call__(self, questions: Sequence[Question]) -> list[list[Edge]]:
        sides = [[[lemma(concept.name) for concept in side] for side in question.sides] for question in questions]
        found = self._knowledge.between(sides, unwanted=WEAK)
        vectors = self._minilm.vectors(
            text
            for question, edges in zip(questions, found, strict=True)
            if edges
            for text in (*question.texts, *(as_clause(edge.triple) for edge in edges))
        )

        def best(question: Question, edges: list[Edge]) -> list[Edge]:
            def distance(edge: Edge) -> tuple[float, Triple, str]:
                nearness = sum(vectors[as_clause(edge.triple)] @ vectors[text] for text in question.texts)
                return -nearness, edge.triple, edge.origin

            ranked = sorted(filter(question.admits, edges), key=distance)
            own, common = ([edge for edge in ranked if (edge.origin == CONCEPTNET) == kind] for kind in (False, True))
            return [*own[:OWN_FACTS], *[e for e in common if all(map(is_concept, e.triple[::2]))][:CONCEPTNET_FACTS]]

        return [*map(best, questions, found)]


def is_concept(term: str) -> bool:
    """
    >>> [is_concept(term) for term in ["flat tire", "lack of sleep", "his car", "lack of", "something"]]
    [True, True, False, False, False]
    """
    words = term.split()
    return len(set(words)) == len(words) <= MAX_WORDS and not (_PRONOUN.search(term) or _FRAGMENT.search(term))
