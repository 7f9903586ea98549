"""ConceptNet's relations: their names, and which phrases they join."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from kgservice.errors import InputError
from kgservice.vocabulary.terms import lemma


class PhraseType(StrEnum):
    NP = "NP"
    VP = "VP"
    ADJP = "ADJP"


class Signature(NamedTuple):
    """What a relation joins, for the PoS filter."""

    heads: frozenset[PhraseType]
    tails: frozenset[PhraseType]


_NP, _VP, _ADJP = (frozenset({kind}) for kind in PhraseType)

# The 13 most frequent relations of CN-100k (Becker et al., 2021).
CN13 = {
    "AtLocation": Signature(_NP, _NP),
    "CapableOf": Signature(_NP, _VP),
    "Causes": Signature(_NP | _VP, _NP | _VP),
    "CausesDesire": Signature(_NP, _VP),
    "Desires": Signature(_NP, _VP),
    "HasA": Signature(_NP, _NP),
    "HasPrerequisite": Signature(_VP, _VP),
    "HasProperty": Signature(_NP, _ADJP),
    "HasSubevent": Signature(_VP, _NP | _VP),
    "IsA": Signature(_NP, _NP),
    "MotivatedByGoal": Signature(_VP, _VP),
    "ReceivesAction": Signature(_NP, _VP),
    "UsedFor": Signature(_NP, _VP),
}

RANDOM = "Random"  # COREC-LM's label for a pair that no relation joins.

SYMMETRIC = frozenset(
    {"Antonym", "DistinctFrom", "EtymologicallyRelatedTo", "LocatedNear", "RelatedTo", "SimilarTo", "Synonym"}
)

VAGUE = frozenset({"RelatedTo", "HasContext"})
ABOUT_WORDS = frozenset({"DerivedFrom", "EtymologicallyDerivedFrom", "EtymologicallyRelatedTo", "FormOf"})
WEAK = VAGUE | ABOUT_WORDS  # They say little of what things are like.

CONCEPTNET_RELATIONS = frozenset(
    [
        *CN13,
        *SYMMETRIC,
        *("CreatedBy", "DefinedAs", "DerivedFrom", "Entails", "EtymologicallyDerivedFrom", "FormOf"),
        *("HasContext", "HasFirstSubevent", "HasLastSubevent", "InstanceOf", "MadeOf", "MannerOf"),
        *("NotCapableOf", "NotDesires", "NotHasProperty", "NotUsedFor", "ObstructedBy", "PartOf", "SymbolOf"),
    ]
)


class Direction(NamedTuple):
    """A relation as a chain walks it: from head to tail, or backwards."""

    relation: str
    inverse: bool = False

    @property
    def inputs(self) -> frozenset[PhraseType]:
        signature = CN13[self.relation]
        return signature.tails if self.inverse else signature.heads

    @property
    def outputs(self) -> frozenset[PhraseType]:
        signature = CN13[self.relation]
        return signature.heads if self.inverse else signature.tails


DIRECTIONS = tuple(Direction(relation, inverse) for relation in CN13 for inverse in (False, True))


def is_negative(relation: str) -> bool:
    return relation in {"Antonym", "DistinctFrom"} or bool(re.match("Not[A-Z]", relation))


def relation_key(name: str) -> str:
    """Return what all spellings of a relation share.

    >>> {relation_key(name) for name in ["UsedFor", "used_for", "/r/UsedFor", "used for"]}
    {'usedfor'}
    """
    return re.sub(r"[\s_-]", "", name.strip().removeprefix("/r/")).lower()


CONCEPTNET_SPELLINGS = {relation_key(relation): relation for relation in CONCEPTNET_RELATIONS}


def spelled(name: str) -> str:
    """Return ConceptNet's spelling of a relation, or else the name without its prefix.

    >>> spelled("used for"), spelled("/r/fits_into")
    ('UsedFor', 'fits_into')
    """
    return CONCEPTNET_SPELLINGS.get(relation_key(name)) or name.removeprefix("/r/") or name


def relation_words(relation: str) -> str:
    """
    >>> relation_words("HasA"), relation_words("dbpedia/knownFor")
    ('has a', 'known for')
    """
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", relation.removeprefix("dbpedia/")).lower()


def resolve_relation(name: str, valid: Iterable[str], among: str = "") -> str:
    """Return the valid relation that a user means by this name."""
    by_key = {relation_key(relation): relation for relation in sorted(valid)}
    if relation_key(name) not in by_key:
        raise InputError(f"Unknown relation {name!r}{among}. Use one of: {', '.join(by_key.values())}.")
    return by_key[relation_key(name)]


def triple_key(head: str, relation: str, tail: str) -> str:
    """Return what all word forms of a triple share. Decisions and contradictions are matched by it.

    >>> triple_key("sofas", "Synonym", "couch")
    'couch|Synonym|sofa'
    """
    ends = [lemma(head), lemma(tail)]
    first, second = sorted(ends) if relation in SYMMETRIC else ends
    return f"{first}|{relation}|{second}"
