"""KagNet's 17 merged relations. A set of them and of their inverses is a number, with one bit for each."""

from kgservice.vocabulary.relations import ABOUT_WORDS

MERGED = (
    ("RelatedTo", "SimilarTo", "Synonym"),
    ("Antonym", "DistinctFrom"),
    ("AtLocation", "LocatedNear"),
    ("Causes", "CausesDesire", "MotivatedByGoal"),
    ("IsA", "InstanceOf", "DefinedAs"),
    ("PartOf", "HasA"),
    ("HasSubevent", "HasFirstSubevent", "HasLastSubevent", "HasPrerequisite", "Entails", "MannerOf"),
    *((name,) for name in ("CapableOf", "CreatedBy", "Desires", "HasContext", "HasProperty", "MadeOf")),
    *((name,) for name in ("NotCapableOf", "NotDesires", "ReceivesAction", "UsedFor")),
)
COUNT = len(MERGED)
SWAPPED = frozenset({"MotivatedByGoal", "HasA"})  # They are merged with their ends exchanged.
BOTH_WAYS = 2  # The first so many are their own inverses.

# As in the paper, the search leaves these out. A user's own relation counts as RelatedTo.
UNSEARCHED = ABOUT_WORDS | {
    *("HasContext", "NotHasProperty", "NotUsedFor", "ObstructedBy", "SymbolOf"),
    *(f"dbpedia/{name}" for name in ("capital", "field", "genre", "genus", "influencedBy", "knownFor")),
    *(f"dbpedia/{name}" for name in ("language", "leader", "occupation", "product")),
}

_NUMBERS = {name: number for number, names in enumerate(MERGED) for name in names}


def merged(relation: str) -> int:
    """Inverses count from `COUNT`.

    >>> merged("PartOf"), merged("HasA") - COUNT, merged("fits_into")
    (5, 5, 0)
    """
    return _NUMBERS.get(relation, 0) + COUNT * (relation in SWAPPED)
