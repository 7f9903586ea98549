"""Which texts a method may be given, and which edges it may return."""

from collections.abc import Callable, Sequence
from itertools import product

import simplemma

from kgservice.graph.knowledge import Knowledge
from kgservice.records import Edge, Pair
from kgservice.text.concepts import Concept
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import is_negative
from kgservice.vocabulary.terms import lemma

MAX_TEXT_LENGTH = 2000  # Characters. Work grows with the product of the two texts' concepts.
MIN_ENGLISH_SHARE = 0.5
MIN_WORDS_TO_JUDGE = 4


def pair_problem(pair: Pair) -> str | None:
    problem = pair.error or text_problem(pair.text_a, "text_a")
    return problem if problem or pair.alone else text_problem(pair.text_b, "text_b")


def text_problem(text: str, name: str = "the text") -> str | None:
    if not isinstance(text, str):
        return f"{name} is not a text, but {type(text).__name__}"
    if not text.strip():
        return f"{name} is empty"
    if len(text) > MAX_TEXT_LENGTH:
        return f"{name} has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}; split it into sentences"
    if not _looks_english(text):
        return f"{name} does not look like English, the only language that the models read"
    return None


def _looks_english(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    if sum(map(str.isascii, letters)) < MIN_ENGLISH_SHARE * len(letters):
        return False
    # Capitals inside a sentence mark names, which no dictionary is expected to hold.
    words = [word for word in simplemma.simple_tokenizer(text) if word.isalpha() and word.islower()]
    known = sum(simplemma.is_known(word, "en") for word in words)
    return len(words) < MIN_WORDS_TO_JUDGE or known >= MIN_ENGLISH_SHARE * len(words)


def edge_guard(
    texts: Sequence[Sequence[Concept]], blocklist: Blocklist, knowledge: Knowledge
) -> Callable[[Edge], bool]:
    """Return a test that fails an edge that is blocked, rejected, or contradicted by a fact or a text."""
    denied = {
        frozenset({lemma(negated.name), lemma(other.name)})
        for concepts in texts
        for negated in concepts
        if negated.negated
        for other in concepts
    }

    def is_denied(edge: Edge) -> bool:
        """A property is denied in any degree: "not hot" rules out "very hot"."""
        head, tail = lemma(edge.head), lemma(edge.tail)
        ends = (
            product({head, *head.split()}, {tail, *tail.split()}) if edge.relation == "HasProperty" else [(head, tail)]
        )
        return _asserts(edge.relation) and not denied.isdisjoint(map(frozenset, ends))

    def admits(edge: Edge) -> bool:
        return not (
            (denied and is_denied(edge)) or knowledge.rules_out(edge) or blocklist.blocks_edge(edge.head, edge.tail)
        )

    return admits


def _asserts(relation: str) -> bool:
    """A plant that got no water still needs it."""
    return not (is_negative(relation) or relation in {"HasPrerequisite", "ObstructedBy"})
