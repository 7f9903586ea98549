"""Which words of a sentence are denied."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Token

_DENIERS = frozenset({"not", "n't", "never", "no", "neither", "nor", "hardly", "scarcely", "barely"})
_NOBODY = frozenset({"nobody", "nothing", "none", "noone"})
_NOT_A_DENIAL = frozenset({"only", "just", "doubt", "wonder", "matter"})  # "not only", "no doubt"
_BELIEVING = frozenset({"think", "believe", "suppose", "expect", "seem", "mean"})  # "I don't think that"
_FAILING = frozenset({"fail", "refuse", "unable"})  # "failed to start"


def is_negated(token: Token) -> bool:
    """Whether the sentence denies this word: *not hot*, *no money*, *never rains*, *without a helmet*."""
    if _has_denier(token):
        return True
    head = token.head
    match token.dep_:
        case "acomp" | "attr" | "oprd":
            return is_negated(head)
        case "xcomp":
            return is_negated(head) != (head.lemma_ in _FAILING)
        case "ccomp":
            is_true = any(child.dep_ == "acomp" and child.lemma_ == "true" for child in head.children)
            return (is_true or head.lemma_ in _BELIEVING) and is_negated(head)
        case "dobj":
            return head.lemma_ == "have" and is_negated(head)
        case "pobj" | "pcomp":
            return head.lower_ == "without"
        case "conj":  # "not hot or cold" denies both; "not hot but cold" does not.
            joined_by_or = any(child.lower_ in {"or", "nor"} for child in head.children)
            return joined_by_or and is_negated(head) and not any(map(_is_subject, token.children))
    return False


def _has_denier(token: Token) -> bool:
    if token.pos_ == "NOUN" and token.lower_ in _NOT_A_DENIAL:
        return False
    for child in token.children:
        if _denies(child) and child.dep_ != "cc":
            return True
        if child.lower_ == "longer" and any(map(_denies, child.children)):
            return True
        if _is_subject(child) and _is_nobody(child):
            return True
    return False


def _denies(token: Token) -> bool:
    following = token.doc[token.i + 1 : token.i + 2].text.lower()
    return token.norm_ in _DENIERS and token.dep_ != "intj" and following not in _NOT_A_DENIAL


def _is_nobody(token: Token) -> bool:
    return token.lower_ in _NOBODY or any(word.lower_ in {"no", "neither"} for word in token.children)


def _is_subject(token: Token) -> bool:
    return token.dep_ in {"nsubj", "nsubjpass"}
