"""Edges as English sentences."""

import re
from collections.abc import Mapping

import simplemma

from kgservice.vocabulary.relations import PhraseType, relation_words
from kgservice.vocabulary.terms import is_plural, lemma

# {head} and {tail} stand as things ("a car", "breaking down"); the suffixes ask for other forms.
TEMPLATES = {
    "Antonym": "{head_bare} is the opposite of {tail_bare}",
    "AtLocation": "{head} {is} found in or at {tail}",
    "CapableOf": "{head} can {tail_bare}",
    "Causes": "{head} can lead to {tail}",
    "CausesDesire": "{head} can make one want {tail_to}",
    "CreatedBy": "{head} {is} created by {tail}",
    "DefinedAs": "{head} {is} defined as {tail}",
    "DerivedFrom": "the word {head_bare} comes from {tail_bare}",
    "Desires": "{head} want{s} {tail_to}",
    "DistinctFrom": "{head} {is} distinct from {tail}",
    "FormOf": "{head_bare} is a form of the word {tail_bare}",
    "HasA": "{head} {has} {tail}",
    "HasContext": "{head_bare} is a term used in the context of {tail_bare}",
    "HasFirstSubevent": "{head} start{s} with {tail}",
    "HasLastSubevent": "{head} end{s} with {tail}",
    "HasPrerequisite": "{head} require{s} {tail}",
    "HasProperty": "{head} can be {tail_bare}",
    "HasSubevent": "{head} involve{s} {tail}",
    "InstanceOf": "{head} {is} an instance of {tail_bare}",
    "IsA": "{head} {is} a kind of {tail_bare}",
    "LocatedNear": "{head} {is} found near {tail}",
    "MadeOf": "{head} {is} made of {tail_bare}",
    "MannerOf": "{head} {is} a way of {tail}",
    "MotivatedByGoal": "a reason for {head} is {tail_to}",
    "NotCapableOf": "{head} cannot {tail_bare}",
    "NotDesires": "{head} {does} not want {tail_to}",
    "NotHasProperty": "{head} {is} not {tail_bare}",
    "NotUsedFor": "{head} {is} not used for {tail}",
    "ObstructedBy": "{head} can be hindered by {tail}",
    "PartOf": "{head} {is} part of {tail}",
    "ReceivesAction": "{head} can be {tail_bare}",
    "RelatedTo": "{head_bare} is related to {tail_bare}",
    "SimilarTo": "{head_bare} is similar to {tail_bare}",
    "SymbolOf": "{head} {is} a symbol of {tail}",
    "Synonym": "{head_bare} means the same as {tail_bare}",
    "UsedFor": "{head} {is} used for {tail}",
}

_THINGS_AT_BOTH_ENDS = frozenset({"AtLocation", "HasA", "IsA", "LocatedNear", "MadeOf", "PartOf"})
_THING_AT_HEAD = _THINGS_AT_BOTH_ENDS | {
    *("CapableOf", "Desires", "HasProperty", "NotCapableOf", "NotDesires", "ReceivesAction", "UsedFor")
}

_UNCOUNTABLE = frozenset(
    """advice agriculture air alcohol anger anxiety art beef beer blood bread breakfast butter carbon care cash
    cheese chess chocolate clothing coal coffee comfort cotton cream crime damage data death debt depression dinner
    dirt dust education energy entertainment equipment exercise fear fire flour food football freedom fruit fuel fun
    furniture garbage gas gasoline gold golf grass hair health heat help history homework honey hunger ice income
    information ink iron joy juice knowledge land leather life light literature litter love luck luggage lunch
    machinery mail meat medicine metal milk money mud music nature news oil oxygen pain paper peace plastic pleasure
    police pollution poverty power privacy progress protection punishment rain rent research respect rice rubbish
    safety salt sand science silver sleep smoke snow soap soccer society soil soup space steam steel stress sugar
    sunlight support tea technology television tennis time tobacco today tomorrow traffic transport transportation
    trash travel trust waste water wealth weather wind wine wood wool work yesterday""".split()  # noqa: SIM905
)
_NO_ARTICLE = re.compile(
    r"^(your|you|my|his|her|their|our|its|some\w*|any\w*|every\w*|all|many|most|no|one|two|three|four|\d\S*)\b"
    r"|(?<=\w{3})(ness|ism|[ae]nce|(?<!vers)(?<!mun)ity|ics|ware|logy|[^e]is|[pf]hine|caine)$"
)
_NOUNS_IN_ING = frozenset({"building", "ceiling", "evening", "morning", "painting", "pudding", "wedding"})
_PLURALS = frozenset({"people", "police"})


def sentence(head: str, relation: str, tail: str, types: Mapping[str, PhraseType | None]) -> str:
    """Say an edge in English. `types` tells which of its ends are nouns, verbs or adjectives.

    >>> sentence("car", "HasA", "engine", {"car": PhraseType.NP, "engine": PhraseType.NP})
    'A car has an engine.'
    >>> sentence("spokes", "PartOf", "wheel", {}), sentence("jog", "MannerOf", "run", {"jog": PhraseType.NP})
    ('Spokes are part of a wheel.', 'Jogging is a way of running.')
    """
    head_type = _type(head, types.get(head), relation, is_thing=relation in _THING_AT_HEAD)
    tail_type = _type(tail, types.get(tail), relation, is_thing=relation in _THINGS_AT_BOTH_ENDS)
    plural = head_type in (PhraseType.NP, None) and _is_plural(head)
    verb, _, rest = tail.partition(" ")
    if relation == "ReceivesAction" and tail_type is PhraseType.VP and lemma(verb) == verb:
        text = f"one can {verb} {_thing(head, head_type)} {rest}".rstrip()
    elif relation in TEMPLATES:
        text = TEMPLATES[relation].format_map(
            {
                "head": _thing(head, head_type),
                "head_bare": head,
                "tail": _thing(tail, tail_type),
                "tail_bare": tail,
                "tail_to": f"to {tail}" if tail_type is PhraseType.VP else _thing(tail, tail_type),
                "is": "are" if plural else "is",
                "has": "have" if plural else "has",
                "does": "do" if plural else "does",
                "s": "" if plural else "s",
            }
        )
    else:
        text = f"{head} {relation_words(relation)} {tail}"
    return f"{text[0].upper()}{text[1:]}."


def _type(term: str, guess: PhraseType | None, relation: str, *, is_thing: bool) -> PhraseType | None:
    """A lone word such as *break* may be a noun or a verb, and its relation tells better than a tagger."""
    if relation == "MannerOf":
        return PhraseType.VP
    return PhraseType.NP if is_thing and (guess is None or " " not in term) else guess


def _thing(term: str, kind: PhraseType | None) -> str:
    first, _, rest = term.partition(" ")
    if kind is PhraseType.VP:
        return term if first in _PLURALS else f"{_gerund(first)} {rest}".rstrip()
    noun = _head_noun(term)
    is_activity = _is_gerund(noun) and noun not in _NOUNS_IN_ING
    if kind is not PhraseType.NP or is_activity or noun in _UNCOUNTABLE or _is_plural(term) or _NO_ARTICLE.search(term):
        return term
    return f"an {term}" if re.match(r"(?!uni|us[eu]|ut|eu)[aeiou]|hour|hon[eo][sr]", term) else f"a {term}"


def _head_noun(term: str) -> str:
    return re.split(r" (?:of|for|in|to|on|with) ", term)[0].rpartition(" ")[2]


def _is_plural(term: str) -> bool:
    noun = _head_noun(term)
    return noun in _PLURALS or is_plural(noun)


def _is_gerund(word: str) -> bool:
    return bool(re.search(r"[aeiouy].*ing$", word))


def _gerund(word: str) -> str:
    """A word that has none in the dictionary was taken for a verb by mistake, and stays as it is.

    >>> [_gerund(verb) for verb in ["drive", "see", "die", "run", "open", "buying", "be", "forbid", "family"]]
    ['driving', 'seeing', 'dying', 'running', 'opening', 'buying', 'being', 'forbidding', 'family']
    """
    if _is_gerund(word):
        return word
    verb = lemma(word)
    stems = [re.sub(r"(?<=..)(?<![eoy])e$", "", re.sub("ie$", "y", verb)), verb + verb[-1:]]
    if re.fullmatch(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]", verb):
        stems.reverse()  # "hoping" is a word too, but not of "hop".
    return next((f"{stem}ing" for stem in stems if simplemma.is_known(f"{stem}ing", "en")), word)
