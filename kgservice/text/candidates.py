"""The words and phrases of a parsed sentence that may be concepts.

This follows CoCo-Ex (Becker et al., 2021), with a dependency parse in place of its constituency parse.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from kgservice.text.language import PHRASE_TYPES
from kgservice.text.negation import is_negated
from kgservice.vocabulary.relations import PhraseType
from kgservice.vocabulary.terms import MAX_TERM_LENGTH, normalise

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

MAX_WORDS = 4

# spaCy counts these among its stop words, but they name things and acts.
MEANINGFUL = frozenset(
    {"amount", "back", "bottom", "call", "can", "empty", "front", "full", "move", "name", "part", "see"}
    | {"serious", "show", "side", "top", "well", "will"}
)
_EMPTY = frozenset({"thing", "lot", "way", "kind", "sort", "bit", "let", "able", "little", "certain", "use", "theirs"})


class Bond(Enum):
    """How firmly a candidate's words belong together."""

    FIXED = auto()  # A word, a compound or a phrasal verb: always a concept.
    FREE = auto()  # "old car", "ride bike": a concept unless ConceptNet is there to say otherwise.
    LOOSE = auto()  # "go to school", "cup of tea": a concept only if the graph has it.


class Candidate(NamedTuple):
    term: str  # With its root as a lemma.
    written: str
    type: PhraseType
    bond: Bond
    negated: bool
    span: tuple[int, int]  # In characters.


def candidates(doc: Doc) -> Iterator[Candidate]:
    for root in doc:
        match root.pos_:
            case "NOUN" | "PROPN":
                phrases = _noun_phrases(root)
            case "VERB":
                phrases = _verb_phrases(root)
            case "ADJ":
                phrases = _adjective_phrases(root)
            case _:
                continue
        for words, bond in phrases:
            if len(words) <= MAX_WORDS and any(map(_is_content, words)) and all(map(_is_word, words)):
                yield _candidate(root, sorted(words), bond)


def _candidate(root: Token, words: list[Token], bond: Bond) -> Candidate:
    describes = root.pos_ == "VERB" and root.dep_ == "amod"  # "a broken window"
    inflected = [word for word in words if word == root or word.dep_ in {"dobj", "pobj"}] if not describes else []
    return Candidate(
        normalise(" ".join(word.lemma_ if word in inflected else word.text for word in words)),
        normalise(" ".join(word.text for word in words)),
        PhraseType.ADJP if describes else PHRASE_TYPES[root.pos_],
        bond,
        is_negated(root) or any(word.dep_ in {"dobj", "acomp"} and is_negated(word) for word in words),
        (words[0].idx, words[-1].idx + len(words[-1])),
    )


def _noun_phrases(noun: Token) -> Iterator[tuple[list[Token], Bond]]:
    compound = _compound(noun)
    is_name = noun.pos_ == "PROPN" and any(word.pos_ == "PROPN" and word != noun for word in compound)
    in_name = noun.pos_ == "PROPN" and noun.dep_ == "compound" and noun.head.pos_ == "PROPN"
    if in_name or _is_hyphenated_part(noun):
        return
    if not (is_name or _follows_hyphen(noun)):
        yield [noun], Bond.FIXED
    if len(compound) > 1:
        yield compound, Bond.FIXED
    if len(compound) > 2:
        yield compound[-2:], Bond.LOOSE
    for child in noun.children:
        if child.dep_ == "amod" and _is_content(child) and child not in compound:
            yield [*_compound(child), *compound], Bond.FREE
    for preposition, target in _prepositional(noun):
        yield [noun, preposition, *_compound(target)], Bond.LOOSE


def _verb_phrases(verb: Token) -> Iterator[tuple[list[Token], Bond]]:
    if _is_hyphenated_part(verb):
        return
    stem = [*_compound(verb), *(child for child in verb.children if child.dep_ == "prt")]
    yield stem, Bond.FIXED
    for child in verb.children:
        if child.dep_ == "dobj" and child.pos_ in {"NOUN", "PROPN"}:
            yield [*stem, *_compound(child)], Bond.FREE
        elif child.dep_ in {"acomp", "advmod"} and _is_content(child):
            yield [*stem, child], Bond.LOOSE
    for preposition, target in _prepositional(verb):
        yield [*stem, preposition, *_compound(target)], Bond.LOOSE


def _adjective_phrases(adjective: Token) -> Iterator[tuple[list[Token], Bond]]:
    if _is_hyphenated_part(adjective):
        return
    yield _compound(adjective), Bond.FIXED
    for preposition, target in _prepositional(adjective):
        yield [adjective, preposition, *_compound(target)], Bond.LOOSE


def _compound(root: Token) -> list[Token]:
    """The root with the words that are compounded or hyphenated to its front."""
    words = {root}
    for child in root.lefts:
        if child.dep_ == "compound":
            words.update(_compound(child))
    if _follows_hyphen(root):
        words.update(_compound(root.nbor(-2)))
    return sorted(words)


def _prepositional(root: Token) -> Iterator[tuple[Token, Token]]:
    for preposition in root.rights:
        if preposition.dep_ == "prep":
            targets = (word for word in preposition.rights if word.dep_ == "pobj" and _is_content(word))
            yield from ((preposition, target) for target in targets)


def _follows_hyphen(word: Token) -> bool:
    return word.i >= 2 and _is_hyphenated_part(word.nbor(-2))


def _is_hyphenated_part(word: Token) -> bool:
    """Whether this is a front part of a word such as *T-shirt*, which spaCy splits."""
    following = word.doc[word.i + 1 : word.i + 3]
    return len(following) == 2 and following[0].text == "-" and not (word.whitespace_ or following[0].whitespace_)


def _is_word(word: Token) -> bool:
    plausible = any(map(str.isalnum, word.text)) and len(word) * MAX_WORDS < MAX_TERM_LENGTH
    return plausible and word.text.isprintable() and not (word.like_url or word.like_email)


def _is_content(word: Token) -> bool:
    lemma = word.lemma_.lower()
    if word.pos_ not in {"NOUN", "PROPN", "VERB", "ADJ", "ADV"} or len(word) < 2 or word.like_num:
        return False
    is_stop = word.is_stop or word.vocab[lemma].is_stop
    return lemma in MEANINGFUL or not (is_stop or lemma in _EMPTY)
