"""Keep slurs, and generalisations about groups of people, out of training data and results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.resources import files
from typing import Self

from kgservice import settings
from kgservice.errors import InputError
from kgservice.loaders.source import Source
from kgservice.vocabulary.terms import lemma, normalise

_SECTIONS = ("blocked", "groups", "group adjectives", "people", "neutral", "harmless")
_DOER = re.compile(r"\w{3}(er|or|ist|ian|ee)$")


class Blocklist:
    """Matches whole words in any inflection: blocking *pot* covers *pots*, but not *potato*."""

    def __init__(self, built_in: Iterable[str], own: Iterable[str] = ()) -> None:
        self._lines = built_in, own = [*built_in], [*own]
        self._entries: dict[str, set[str]] = defaultdict(set)
        for section, term in _parse(built_in):
            self._entries[section].add(term)  # A plural stands for itself alone: "blacks" must not catch "black".
        for section, term in _parse(own):
            self._entries[section] |= {term, lemma(term)}
        # A search asks about the same terms again and again.
        self.blocks_term = lru_cache(1 << 17)(self._blocks_term)
        self.names_group = lru_cache(1 << 17)(self._names_group)

    def __reduce__(self) -> tuple[type[Self], tuple[list[str], list[str]]]:
        return type(self), self._lines

    @classmethod
    def load(cls) -> Self:
        """Return the built-in list, extended by `blocklist.txt` in the user's home."""
        built_in = files(__package__).joinpath("blocklist.txt").read_text(encoding="utf-8").splitlines()
        own = settings.home() / "blocklist.txt"
        return cls(built_in, Source(own).lines() if own.exists() else ())

    @property
    def entries(self) -> dict[str, list[str]]:
        return {section: sorted(self._entries[section]) for section in _SECTIONS}

    @property
    def lemmas(self) -> list[str]:
        """The listed terms that no path may pass, so that a search can go around them."""
        return sorted(self._entries["blocked"] | self._entries["groups"])

    def _blocks_term(self, term: str) -> bool:
        return not (self._entries["blocked"].isdisjoint(_phrases(term)) or self._is_on("harmless", term))

    def blocks_edge(self, head: str, tail: str) -> bool:
        """Whether an end is blocked, or the edge says something of a group that is not plainly neutral.

        No word list can tell a stereotype (*woman AtLocation kitchen*) from a harmless remark, so
        whatever is said of a group is dropped, unless it is on the neutral list.
        """
        if self.blocks_term(head) or self.blocks_term(tail):
            return True
        return any(
            self.names_group(one) and not self._is_on("neutral", other) for one, other in ((head, tail), (tail, head))
        )

    def _names_group(self, term: str) -> bool:
        """*Young woman* and *woman driver* do; *woman's suffrage* and *Italian food* do not."""
        return any(map(self._are_group, _forms(term))) and not self._is_on("harmless", term)

    def _are_group(self, words: list[str]) -> bool:
        *front, last = words
        groups, adjectives, people = (self._entries[name] for name in ("groups", "group adjectives", "people"))
        if last in groups or " ".join(words[-2:]) in groups:
            return True
        if groups.isdisjoint(front):
            return last in people and not adjectives.isdisjoint(front)
        return last in people or bool(_DOER.search(last))

    def _is_on(self, section: str, term: str) -> bool:
        return not self._entries[section].isdisjoint({term, lemma(term)})


def _parse(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    section = "blocked"
    for line in (re.sub(r"(^|\s)#.*", "", line).strip() for line in lines):
        if heading := re.fullmatch(r"\[(.*)\]", line):
            section = heading[1].lower()
            if section not in _SECTIONS:
                raise InputError(f"blocklist.txt has a section {line}. Use one of: {', '.join(_SECTIONS)}.")
        else:
            yield from ((section, normalise(term)) for term in re.split("[,;\t]", line) if term.strip())


def _forms(term: str) -> list[list[str]]:
    """The term's words as written, as lemmas, and without a plural or possessive s."""
    # The lemma dictionary lacks many slurs, hence the bare s.
    return [form.split(" ") for form in {term, lemma(term), re.sub(r"(?<=\w{3})'?s\b", "", term)}]


def _phrases(term: str) -> Iterator[str]:
    for words in _forms(term):
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                yield " ".join(words[start:end])
