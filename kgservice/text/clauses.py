"""Triples as the bare clauses that the explainer writes and the verifier reads.

Plain words let both models use what they learned before we trained them, and let a relation that they have never
seen speak for itself.
"""

import re

from kgservice.records import Triple
from kgservice.vocabulary.relations import relation_words
from kgservice.vocabulary.terms import normalise

# Read back in this order, so that "is" is found only where "is part of" is not, and "can" not in "trash can has".
VERBS = {
    "NotUsedFor": "is not used for",
    "Antonym": "is the opposite of",
    "UsedFor": "is used for",
    "PartOf": "is part of",
    "MadeOf": "is made of",
    "CreatedBy": "is made by",
    "AtLocation": "is found in",
    "MotivatedByGoal": "is done to",
    "NotDesires": "does not want",
    "CausesDesire": "makes you want",
    "NotHasProperty": "is not",
    "IsA": "is a",
    "ReceivesAction": "can be",
    "Causes": "causes",
    "ObstructedBy": "prevents",
    "HasPrerequisite": "requires",
    "HasSubevent": "involves",
    "Desires": "wants",
    "NotCapableOf": "cannot",
    "HasProperty": "is",
    "HasA": "has",
    "CapableOf": "can",
    "Synonym": "means",
}
SAID_BACKWARDS = frozenset({"ObstructedBy"})


def as_clause(triple: Triple) -> str:
    """
    >>> as_clause(("sleep", "ObstructedBy", "noise")), as_clause(("belt", "drives_shaft_of", "fan"))
    ('noise prevents sleep', 'belt drives shaft of fan')
    """
    head, relation, tail = triple[::-1] if triple[1] in SAID_BACKWARDS else triple
    return f"{head} {VERBS.get(relation) or relation_words(relation)} {tail}"


def read_clause(clause: str) -> Triple | None:
    """
    >>> read_clause("tin can can rust"), read_clause("noise prevents sleep"), read_clause("no verb here")
    (('tin can', 'CapableOf', 'rust'), ('sleep', 'ObstructedBy', 'noise'), None)
    """
    for relation, verb in VERBS.items():
        if found := re.fullmatch(rf"(.*\w.*) {verb} (.*\w.*)", clause):
            triple = normalise(found[1]), relation, normalise(found[2])
            return triple[::-1] if relation in SAID_BACKWARDS else triple
    return None
