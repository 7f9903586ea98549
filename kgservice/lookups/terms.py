"""A term as a user typed it, and what to suggest when the graph does not know it."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from string import ascii_lowercase
from typing import Self

from kgservice.errors import InputError, UnknownTermError
from kgservice.graph.connection import Connection
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.terms import MAX_TERM_LENGTH, lemma, split_uri, term_uri

SUGGESTIONS = 5
MIN_LIKENESS = 0.7
MAX_LENGTH_TO_RESPELL = 40


@dataclass(frozen=True)
class Term:
    name: str
    language: str = "en"

    @classmethod
    def parse(cls, typed: str, blocklist: Blocklist | None = None) -> Self:
        if not (isinstance(typed, str) and 0 < len(typed.strip()) <= MAX_TERM_LENGTH):
            raise InputError(f"A term needs to be one text of 1 to {MAX_TERM_LENGTH} characters.")
        term = cls(*split_uri(term_uri(typed.strip())))
        if blocklist and blocklist.blocks_term(term.name):
            raise InputError(f"{typed!r} is on the blocklist, so nothing is shown for it.")
        return term

    @property
    def lemma(self) -> str:
        return lemma(self.name, self.language)


def require_known(connection: Connection, blocklist: Blocklist, term: Term) -> list[str]:
    """Refuse a term that the graph lacks, and else return its word forms."""
    if not (rows := connection.read("concepts_popular", lemmas=[term.lemma], language=term.language)):
        raise unknown(connection, blocklist, term)
    return [row["name"] for row in rows]


def unknown(connection: Connection, blocklist: Blocklist, term: Term) -> UnknownTermError:
    if not connection.read("store_counts")[0]["concepts"]:
        return UnknownTermError(f"{term.name!r} is unknown, since the graph is empty. Run `kg load conceptnet`.")
    beside = [row["lemma"] for row in connection.read("lemmas_beside", lemmas=[term.lemma], count=10)]
    beside += [row["lemma"] for row in connection.read("lemmas_alike", lemma=term.lemma)]
    respelt = _one_slip_away(term.lemma) if len(term.lemma) <= MAX_LENGTH_TO_RESPELL else []
    found = connection.read("concepts_popular", lemmas=[*{*beside, *respelt}], language=term.language)
    likeness = {row["name"]: round(SequenceMatcher(None, term.name, row["name"]).ratio(), 1) for row in found}
    close = [name for name in likeness if likeness[name] >= MIN_LIKENESS and not blocklist.blocks_term(name)]
    best = sorted(close, key=lambda name: -likeness[name])[:SUGGESTIONS]
    return UnknownTermError(f"{term.name!r} is unknown." + (f" Close terms: {', '.join(best)}." if best else ""))


def _one_slip_away(text: str) -> Iterator[str]:
    for cut in range(len(text) + 1):
        front, back = text[:cut], text[cut:]
        yield front + back[1:]
        yield front + back[1:2] + back[:1] + back[2:]
        for letter in ascii_lowercase + " ":
            yield from (front + letter + back, front + letter + back[1:])
