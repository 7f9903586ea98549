"""From a phrase of a text to the graph's name for it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Protocol

from kgservice.text.candidates import Candidate
from kgservice.vectors.space import VectorSpace
from kgservice.vocabulary.relations import PhraseType
from kgservice.vocabulary.terms import lemma

MIN_LIKENESS = 0.8


class Lexicon(Protocol):
    """The concepts that are known."""

    @property
    def has_conceptnet(self) -> bool: ...

    def names(self, lemmas: Iterable[str]) -> Mapping[str, Sequence[str]]:
        """The names of the known concepts with each of these lemmas."""

    def names_beside(self, lemmas: Iterable[str]) -> Mapping[str, Sequence[str]]:
        """The names of those whose lemmas come just before and after, in the alphabet."""


def map_to_graph(
    candidates: Iterable[Candidate], lexicon: Lexicon, space: Callable[[], VectorSpace]
) -> dict[Candidate, str]:
    """Match by lemma, and failing that, by a like spelling that also means the same (*tea cup*, *teacup*)."""
    distinct = list(dict.fromkeys(candidates))
    names = lexicon.names(key for candidate in distinct for key in _keys(candidate))
    mapped = {candidate: name for candidate in distinct if (name := _word_form(candidate, names))}

    respellings = {candidate: _respellings(candidate.term) for candidate in distinct if candidate not in mapped}
    beside = lexicon.names_beside(key for keys in respellings.values() for key in keys)
    alike = {
        candidate: sorted({name for key in keys for name in beside.get(key, ()) if _is_alike(key, name, candidate)})
        for candidate, keys in respellings.items()
    }
    if phrases := [phrase for candidate, found in alike.items() if found for phrase in (candidate.term, *found)]:
        vectors = space().vectors(phrases)
        for candidate, found in alike.items():
            cosine, name = max(((vectors[candidate.term] @ vectors[name], name) for name in found), default=(0, ""))
            # The very same letters need less proof than a near miss such as "employer" for "employee".
            if cosine >= (space().related if name in respellings[candidate] else space().same):
                mapped[candidate] = name
    return mapped


def _keys(candidate: Candidate) -> list[str]:
    return [lemma(candidate.term), lemma(candidate.written)]


def _word_form(candidate: Candidate, names: Mapping[str, Sequence[str]]) -> str | None:
    forms = [name for key in _keys(candidate) for name in names.get(key, ())]
    for exact in (candidate.term, candidate.written):
        if exact in forms:
            return exact
    # A lemma also joins "tired" with "tire" and "train" with "trained", which are other concepts.
    if candidate.type is PhraseType.NP:
        forms = [form for form in forms if not form.endswith(("ed", "ing"))]
    elif " " not in candidate.term:
        return None
    return min(forms, key=lambda form: (len(form), form), default=None)


def _respellings(term: str) -> set[str]:
    """The term as it is, as one word, and with "cup of tea" turned into "tea cup"."""
    key = lemma(term)
    return {key, key.replace(" ", ""), " ".join(reversed(key.split(" of ")))}


def _is_alike(key: str, name: str, candidate: Candidate) -> bool:
    """A name with more words says more than the text does."""
    return name.count(" ") <= candidate.term.count(" ") and SequenceMatcher(None, key, name).ratio() >= MIN_LIKENESS
