"""From a document as people write it to the stretches of prose that no sentence runs out of."""

import re
from collections.abc import Iterator

import simplemma

NARROWEST_PAGE = 40  # Characters.
LONGEST_BLOCK = 50_000  # spaCy's memory grows with a text's length.

_MARKUP = {
    r"\A---\n(?:\w+:.*\n|[ \t-].*\n)+?---$": "",  # Front matter.
    r"^```.*\n(?:.*\n)*?```.*": "",
    r"^(?: ?>)+ ?": "",
    r"^ *(?:\|.*\||[-=_*]{3,}) *$": "",  # A table's row, or a rule.
    r"^#+ +(.*)": r"\n\1\n",
    r"(?i)<br ?/?>|</?p>": "\n\n",
    r"!\[[^][]*\]\([^()]*\)": "",
    r"\[([^][]*)\]\([^()]*\)": r"\1",
    r"\*\*(\S[^*\n]*)\*\*": r"\1",
    r"(?<=[a-z]{2}[.!?])(?=[A-Z][a-z])": " ",
}
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|[a-z]\)) +")
_SPEAKER = re.compile(r"[A-Z][\w-]*: ")
_FULL_STOP = re.compile(r"[.!?][\"'”)]*(?: |$)")
_GOES_ON = re.compile(
    r"(?:[,-]|\b(?:an?|the|of|to|in|for|with|by|from|on|at|as|about|that|and|or|but|then))$", re.IGNORECASE
)


def blocks(text: str) -> Iterator[str]:
    r"""Paragraphs, headings and items, without their markup, and with wrapped lines joined.

    >>> list(blocks("# Cars\nThe **car** was\ntoo old.\n\n- It broke\n- We walked"))
    ['Cars', 'The car was too old.', 'It broke', 'We walked']
    """
    text = "\n".join(text.splitlines())
    for pattern, replacement in _MARKUP.items():
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    for paragraph in re.split(r"\n\s*\n", text):
        if lines := [" ".join(words) for words in map(str.split, paragraph.splitlines()) if words]:
            yield from (part for block in _unwrapped(lines) for part in _cut(" ".join(block)))


def _unwrapped(lines: list[str]) -> Iterator[list[str]]:
    """Lines without any full stop are a sentence each. A number after an unfinished line is no item's mark."""
    is_prose, width = any(map(_FULL_STOP.search, lines)), max(NARROWEST_PAGE, *map(len, lines))
    block: list[str] = []
    in_list = False
    for before, line in zip(["", *lines], lines, strict=False):
        was_full = len(before) + 1 + len(line.partition(" ")[0]) > width
        goes_on = _GOES_ON.search(before) or (is_prose and (was_full or line[0].islower()))
        item = _ITEM.match(line) if in_list or not goes_on or before.endswith((":", ".", "!", "?")) else None
        if block and (item or not goes_on or _SPEAKER.match(line)):
            yield block
            block = []
        in_list |= bool(item)
        line = line[item.end() :] if item else line
        block.append(_rejoined(block.pop(), line) if block and re.search(r"\w-$", before) else line)
    yield block


def _rejoined(before: str, line: str) -> str:
    """
    >>> _rejoined("new infra-", "structure, too"), _rejoined("a coal-", "fired plant")
    ('new infrastructure, too', 'a coal-fired plant')
    """
    word = before.rpartition(" ")[2][:-1] + re.split(r"\W", line)[0]
    return (before[:-1] if word and simplemma.is_known(word, "en") else before) + line


def _cut(block: str) -> Iterator[str]:
    start = 0
    while len(block) - start > LONGEST_BLOCK:
        end = block.rfind(". ", start, start + LONGEST_BLOCK) + 1 or start + LONGEST_BLOCK
        yield block[start:end]
        start = end
    yield block[start:]
