"""The graph's concepts in a question or a choice, by the lemmas of its words."""

import re
from collections.abc import Container
from typing import NamedTuple

from kgservice.qa.triples import EMPTY_WORDS
from kgservice.text.candidates import MAX_WORDS
from kgservice.vocabulary.terms import lemma, normalise

MAX_QUESTION_CONCEPTS = 24
MAX_ANSWER_CONCEPTS = 4


class Mention(NamedTuple):
    term: str  # A lemma.
    written: str
    share: float  # Of the text's words that carry meaning.


def mentions(text: str, known: Container[str], most: int) -> list[Mention]:
    """The longest first. Of those that are equally long, the last, since a question ends on what it asks.

    >>> [one.term for one in mentions("Where do fire engines wait?", {"fire", "fire engine", "wait", "do"}, 9)]
    ['fire engine', 'wait', 'fire']
    """
    words = re.sub(r"(?<=\w)'s\b", "", normalise(text)).split()
    lemmas = [*map(lemma, words)]
    carries = [word not in EMPTY_WORDS and key not in EMPTY_WORDS for word, key in zip(words, lemmas, strict=True)]
    found: dict[str, Mention] = {}
    for length in range(MAX_WORDS, 0, -1):
        for start in range(len(words) - length, -1, -1):
            span = slice(start, start + length)
            if any(carries[span]) and (term := " ".join(lemmas[span])) in known:
                found.setdefault(term, Mention(term, " ".join(words[span]), sum(carries[span]) / sum(carries)))
    return [*found.values()][:most]
