"""A document's sentences."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from kgservice.text.language import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

WRAPPED_LINE = 50  # Characters. A shorter line was ended on purpose.
LONGEST_BLOCK = 50_000  # spaCy's memory grows with a text's length.

_MARK = re.compile(r"\s*(?:[-*•>]|#+|\d{1,3}[.)])\s+")  # Of a heading, a quotation or an item in a list.


def sentences(text: str) -> list[str]:
    found = (span.text.strip() for doc in _splitter().pipe(blocks(text), batch_size=16) for span in doc.sents)
    return [*filter(is_sentence, found)]


def is_sentence(text: str) -> bool:
    """What has no letter, such as a rule or a page number, is none."""
    return any(map(str.isalpha, text))


def within(count: int, window: int) -> Iterator[tuple[int, int]]:
    """The numbers of each sentence and of the `window` after it, from 1.

    >>> list(within(4, 2))
    [(1, 2), (1, 3), (2, 3), (2, 4), (3, 4)]
    """
    return ((first, second) for first in range(1, count) for second in range(first + 1, min(first + window, count) + 1))


def blocks(text: str) -> Iterator[str]:
    r"""Stretches that no sentence runs out of: paragraphs, headings and items, with wrapped lines joined.

    >>> list(blocks("# Cars\nThe car was\ntoo old.\n\n- It broke\n- We walked"))
    ['Cars', 'The car was too old.', 'It broke', 'We walked']
    """
    lines: list[str] = []
    for line in text.splitlines():
        mark = _MARK.match(line)
        line = " ".join(line[mark.end() if mark else 0 :].split())
        if lines and (mark or not line or (len(lines[-1]) < WRAPPED_LINE and not line[0].islower())):
            yield from _cut(" ".join(lines))
            lines = []
        lines += [line] if line else []
    yield from _cut(" ".join(lines))


def _cut(block: str) -> Iterator[str]:
    start = 0
    while len(block) - start > LONGEST_BLOCK:
        end = block.rfind(". ", start, start + LONGEST_BLOCK) + 1 or start + LONGEST_BLOCK
        yield block[start:end]
        start = end
    if block:
        yield block[start:]


@cache
def _splitter() -> "Language":
    pipeline = load_pipeline(exclude=["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"])
    pipeline.enable_pipe("senter")
    return pipeline
