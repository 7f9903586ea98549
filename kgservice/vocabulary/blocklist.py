"""Keep slurs, and generalisations about groups of people, out of training data and results."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from typing import Self

from kgservice import settings
from kgservice.errors import InputError
from kgservice.vocabulary.terms import lemma, normalise

_SECTIONS = ("blocked", "groups", "group adjectives", "neutral")
_PEOPLE = frozenset({"person", "people", "folk", "child", "kid", "family", "community", "population"})


class Blocklist:
    """Matches whole words in any inflection: blocking *pot* covers *pots*, but not *potato*."""

    def __init__(self, *lists: str) -> None:
        self._entries: dict[str, set[str]] = defaultdict(set)
        for text in lists:
            for section, term in _parse(text):
                self._entries[section].add(term)
        # A plural entry stands for itself alone, unless a user blocks it: "blacks" must not catch "black".
        for text in lists[1:]:
            for section, term in _parse(text):
                self._entries[section].add(lemma(term))
        # A search asks about the same terms again and again.
        self.blocks_term = lru_cache(1 << 17)(self._blocks_term)
        self._names_group = lru_cache(1 << 17)(self._ends_in_group)

    @classmethod
    def load(cls) -> Self:
        """Return the built-in list, extended by `blocklist.txt` in the user's home."""
        lists = [files(__package__).joinpath("blocklist.txt").read_text(encoding="utf-8")]
        if (own := settings.home() / "blocklist.txt").exists():
            lists.append(own.read_text(encoding="utf-8-sig"))
        return cls(*lists)

    @property
    def entries(self) -> dict[str, list[str]]:
        return {section: sorted(self._entries[section]) for section in _SECTIONS}

    def _blocks_term(self, term: str) -> bool:
        return not self._entries["blocked"].isdisjoint(_phrases(term))

    def blocks_edge(self, head: str, tail: str) -> bool:
        """Whether an end is blocked, or the edge says something of a group that is not plainly neutral.

        No word list can tell a stereotype (*woman AtLocation kitchen*) from a harmless remark, so
        whatever is said of a group is dropped, unless it is on the neutral list.
        """
        if self.blocks_term(head) or self.blocks_term(tail):
            return True
        return any(
            self._names_group(one) and self._entries["neutral"].isdisjoint({other, lemma(other)})
            for one, other in ((head, tail), (tail, head))
        )

    def _ends_in_group(self, term: str) -> bool:
        """Whether the term ends in a group: *young woman* does, *woman's suffrage* does not."""
        groups = self._entries["groups"]
        for words in _forms(term):
            if words[-1] in groups or " ".join(words[-2:]) in groups:
                return True
            if words[-1] in _PEOPLE and any(
                word in groups or word in self._entries["group adjectives"] for word in words[:-1]
            ):
                return True
        return False


def _parse(text: str) -> Iterator[tuple[str, str]]:
    section = "blocked"
    for line in map(str.strip, text.splitlines()):
        if heading := re.fullmatch(r"\[(.*)\]", line):
            section = heading[1].lower()
            if section not in _SECTIONS:
                raise InputError(f"blocklist.txt has a section {line}. Use one of: {', '.join(_SECTIONS)}.")
        elif not line.startswith("#"):
            yield from ((section, normalise(term)) for term in line.split(",") if term.strip())


def _forms(term: str) -> list[list[str]]:
    """The term's words as written, as lemmas, and without a plural or possessive s."""
    # The lemma dictionary lacks many slurs, hence the bare s.
    return [form.split(" ") for form in {term, lemma(term), re.sub(r"(?<=\w{3})'?s\b", "", term)}]


def _phrases(term: str) -> Iterator[str]:
    for words in _forms(term):
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                yield " ".join(words[start:end])
