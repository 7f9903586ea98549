"""Test triples that nearly repeat a training triple, and so flatter a score."""

from collections.abc import Iterable

from kgservice.loaders.cn100k import Triple
from kgservice.vectors.numberbatch import STOP_WORDS
from kgservice.vocabulary.terms import lemma


def without_repeats(test: Iterable[Triple], training: Iterable[Triple]) -> list[Triple]:
    """Leave out those that differ from a training triple only in word forms, word order and stop words."""
    seen = set(map(_gist, training))
    return [triple for triple in test if _gist(triple) not in seen]


def _gist(triple: Triple) -> tuple[object, ...]:
    return triple.relation, *(frozenset(lemma(term).split()) - STOP_WORDS for term in (triple.head, triple.tail))
