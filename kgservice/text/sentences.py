"""A document's sentences."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from kgservice.text.blocks import blocks
from kgservice.text.language import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_ABBREVIATION = re.compile(r"\b(approx|ca|cf|e\.g|etc|fig|ft|i\.e|incl|lbs?|max|min|oz|tb?sp|vs)\.$", re.IGNORECASE)


def sentences(text: str) -> list[str]:
    found = (part for doc in _splitter().pipe(blocks(text), batch_size=16) for part in _parts(doc))
    return [*filter(is_sentence, found)]


def is_sentence(text: str) -> bool:
    """What has no letter, such as a page number, is none."""
    return any(map(str.isalpha, text))


def within(count: int, window: int) -> Iterator[tuple[int, int]]:
    """The numbers of each sentence and of the `window` after it, from 1.

    >>> list(within(4, 2))
    [(1, 2), (1, 3), (2, 3), (2, 4), (3, 4)]
    """
    return ((first, second) for first in range(1, count) for second in range(first + 1, min(first + window, count) + 1))


def _parts(doc: "Doc") -> list[str]:
    parts: list[str] = []
    for text in filter(None, (span.text.strip() for span in doc.sents)):
        goes_on = parts and _ABBREVIATION.search(parts[-1]) and not text[0].isupper()
        parts.append(f"{parts.pop()} {text}" if goes_on else text)
    return parts


@cache
def _splitter() -> "Language":
    pipeline = load_pipeline(exclude=["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"])
    pipeline.enable_pipe("senter")
    return pipeline
