"""Concept extraction: candidates, mapped to the graph's concepts where it has them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from kgservice.text.candidates import Bond, Candidate, candidates
from kgservice.text.language import English
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import PhraseType
from kgservice.vocabulary.terms import lemma


class Lexicon(Protocol):
    """The concepts that are known."""

    @property
    def has_conceptnet(self) -> bool: ...

    def names(self, lemmas: Iterable[str]) -> Mapping[str, Sequence[str]]:
        """The names of the known concepts with each of these lemmas."""


@dataclass(frozen=True)
class Concept:
    name: str
    type: PhraseType
    negated: bool
    in_graph: bool
    span: tuple[int, int]  # Its first mention, in characters.

    @property
    def label(self) -> str:
        return f"not {self.name}" if self.negated else self.name


class ConceptExtractor:
    def __init__(self, english: English, blocklist: Blocklist) -> None:
        self._english = english
        self._blocklist = blocklist

    def extract(self, texts: Iterable[str], lexicon: Lexicon) -> dict[str, list[Concept]]:
        """Return each text's concepts, in the order of the text."""
        distinct = list(dict.fromkeys(texts))
        parsed = self._english.parse(map(_tidy, distinct))
        found = [list(candidates(doc)) for doc in parsed]
        names = lexicon.names({key for text in found for candidate in text for key in _keys(candidate)})
        enough = {Bond.FIXED} if lexicon.has_conceptnet else {Bond.FIXED, Bond.FREE}
        extracted = {}
        for text, its_candidates in zip(distinct, found, strict=True):
            concepts: dict[tuple[str, PhraseType, bool], Concept] = {}
            for candidate in its_candidates:
                known = _known_name(candidate, names)
                name = known or candidate.term
                if (known or candidate.bond in enough) and not self._blocklist.blocks_term(name):
                    concept = Concept(name, candidate.type, candidate.negated, bool(known), candidate.span)
                    concepts.setdefault((name, candidate.type, candidate.negated), concept)
            extracted[text] = sorted(concepts.values(), key=lambda concept: concept.span)
        return extracted


def _tidy(text: str) -> str:
    """The parser misreads capitals and line breaks. Each character keeps its place."""
    text = "".join(" " if character.isspace() else character for character in text)
    return text.lower() if text.isupper() and text.isascii() else text


def _keys(candidate: Candidate) -> list[str]:
    return [lemma(candidate.term), lemma(candidate.written)]


def _known_name(candidate: Candidate, names: Mapping[str, Sequence[str]]) -> str | None:
    forms = [name for key in _keys(candidate) for name in names.get(key, ())]
    for exact in (candidate.term, candidate.written):
        if exact in forms:
            return exact
    # Another form of a noun is the same thing, but the adjective "tired" is not "tire".
    if candidate.type is PhraseType.NP or " " in candidate.term:
        return min((form for form in forms if _same_nouns(form, candidate)), key=lambda f: (len(f), f), default=None)
    return None


def _same_nouns(form: str, candidate: Candidate) -> bool:
    """A lemma also joins *train* and *trained*, which a noun must not cross."""
    return candidate.type is not PhraseType.NP or not form.endswith(("ed", "ing"))
