"""Concept extraction: candidates, mapped to the graph's concepts where it has them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

from kgservice.text.candidates import Bond, Candidate, candidates
from kgservice.text.language import English
from kgservice.text.mapping import Lexicon, map_to_graph
from kgservice.vectors.space import VectorSpace
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import PhraseType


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
    def __init__(self, english: English, blocklist: Blocklist, space: Callable[[], VectorSpace]) -> None:
        self._english = english
        self._blocklist = blocklist
        self._space = space

    def extract(self, texts: Iterable[str], lexicon: Lexicon, *, plurals: bool = False) -> dict[str, list[Concept]]:
        """Return each text's concepts, in the order of the text.

        With `plurals`, a noun also counts as it is written: ConceptNet has other edges for *horses* than for *horse*.
        """
        distinct = list(dict.fromkeys(texts))
        parsed = self._english.parse(map(_tidy, distinct))
        found = [list(candidates(doc)) for doc in parsed]
        if plurals:
            found = [[*some, *filter(None, map(_as_plural, some))] for some in found]
        mapped = map_to_graph(chain.from_iterable(found), lexicon, self._space)
        enough = {Bond.FIXED} if lexicon.has_conceptnet else {Bond.FIXED, Bond.FREE}
        extracted = {}
        for text, its_candidates in zip(distinct, found, strict=True):
            concepts: dict[tuple[str, PhraseType, bool], Concept] = {}
            for candidate in its_candidates:
                known = mapped.get(candidate)
                name = known or candidate.term
                if (known or candidate.bond in enough) and not self._blocklist.blocks_term(name):
                    concept = Concept(name, candidate.type, candidate.negated, bool(known), candidate.span)
                    concepts.setdefault((name, candidate.type, candidate.negated), concept)
            extracted[text] = sorted(concepts.values(), key=lambda concept: concept.span)
        return extracted


def _as_plural(candidate: Candidate) -> Candidate | None:
    is_plural = candidate.type is PhraseType.NP and candidate.written != candidate.term
    return candidate._replace(term=candidate.written, bond=Bond.LOOSE) if is_plural else None


def _tidy(text: str) -> str:
    """The parser misreads capitals and line breaks. Each character keeps its place."""
    text = "".join(" " if character.isspace() else character for character in text)
    return text.lower() if text.isupper() and text.isascii() else text
