"""Terms, their URIs and their lemmas."""

import re
import unicodedata
from functools import lru_cache

import simplemma

ARTICLES = frozenset({"a", "an", "the"})
MAX_TERM_LENGTH = 500  # Characters. Neo4j cannot index text past about 8 kB.

# Punctuation that only separates words. Whatever tells terms apart stays: C++, A-, .NET, -5, 1/2, 12".
# So does what keeps a first word from passing for an article: A/C, A-frame, to-do.
_SEPARATOR = re.compile(
    r"""
      [\s_“”«»`()\[\]{};!?]+
    | (?<!^a)(?<!^to)(?: (?<!\d)[,:/] | [,:/](?!\d) | (?<=[^\W\d])-(?=\w) | (?<=\w)-(?=[^\W\d]) )
    | \.+(?!\w)
    | (?<!\d)" | (?<!\w)' | (?<!\d)'(?!\w)
    """,
    re.VERBOSE,
)
# The lemma dictionary takes all these for forms of verbs.
_WORDS_OF_THEIR_OWN = frozenset(
    {"bit", "bore", "bound", "dove", "drunk", "felt", "ground", "left", "rose", "rung", "saw", "shot", "smelt"}
    | {"spoke", "stole", "thought", "wound"}
)
_PLURAL_IN_VES = re.compile(r"(\w*(?:wi|kni|shel|wol)|cal|hal|hoo|lea|loa|scar|thie)ves")
_IRREGULAR_PLURAL = re.compile(r"\w+(?:men|ren|xen|eet|eeth|eese|ice|ves|ae|[ai])\b")
_ENDING = re.compile(r"(ies|[sey]+)\b")


def normalise(text: str) -> str:
    """Write a term as ConceptNet does, with spaces for its underscores.

    >>> [normalise(text) for text in ["T.V.", "T-shirt", "to ride a bike", "C++", "Vitamin A"]]
    ['t.v', 't shirt', 'ride bike', 'c++', 'vitamin a']
    """
    folded = unicodedata.normalize("NFKC", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    words = _SEPARATOR.sub(" ", folded.strip()).split()
    if not words:
        return " ".join(folded.split())
    *front, last = words
    front = [word for word in front if word not in ARTICLES]
    while front[:1] == ["to"]:
        del front[0]
    return " ".join([*front, last])


def concept_uri(term: str, language: str = "en") -> str:
    """Return the URI of a normalised term.

    >>> concept_uri("ice cream"), concept_uri("1/2")
    ('/c/en/ice_cream', '/c/en/1%2F2')
    """
    return f"/c/{language}/{term.replace(' ', '_').replace('/', '%2F')}"


def split_uri(uri: str) -> tuple[str, str]:
    """Return the term and the language of a concept URI, without its sense.

    >>> split_uri("/c/en/ice_cream/n/wn/food")
    ('ice cream', 'en')
    """
    _, _, language, term, *_ = uri.split("/")
    return term.replace("_", " ").replace("%2F", "/"), language


def term_uri(typed: str) -> str:
    """Return the URI of a term as a user typed it: as English words, or as a URI.

    >>> term_uri("Ice Cream"), term_uri("/c/de/hund/n")
    ('/c/en/ice_cream', '/c/de/hund')
    """
    is_uri = re.match(r"/c/[\w-]+/[^/]", typed)
    return concept_uri(*split_uri(typed)) if is_uri else concept_uri(normalise(typed))


@lru_cache(maxsize=1 << 17)
def lemma(term: str, language: str = "en") -> str:
    """Return the key that joins the word forms of a normalised term. Only English is inflected.

    >>> lemma("fire engines"), lemma("ran away")
    ('fire engine', 'run away')
    """
    return " ".join(map(_word_lemma, term.split(" "))) if language == "en" else term


def differ_in_number_only(one: str, other: str) -> bool:
    """Of two forms of a lemma. Those that differ more may be different words, as *tired* and *tire* are.

    >>> [differ_in_number_only(*forms) for forms in [("fly", "flies"), ("mice", "mouse"), ("tired", "tire")]]
    [True, True, False]
    """
    return one == other or _without_number(one) == _without_number(other)


def is_at_head(here: str, head: str, tail: str) -> bool:
    """Whether a path that has reached `here` takes this edge forwards. It may have come by another word form."""
    return head == here or (tail != here and lemma(head) == lemma(here))


def is_plural(noun: str) -> bool:
    """
    >>> [is_plural(noun) for noun in ["horses", "children", "geese", "glass", "price"]]
    [True, True, True, False, False]
    """
    return lemma(noun) != noun and bool(noun.endswith("s") or _IRREGULAR_PLURAL.fullmatch(noun))


def _without_number(term: str) -> str:
    return _ENDING.sub("", _IRREGULAR_PLURAL.sub(lambda word: lemma(word[0]), term))


@lru_cache(maxsize=1 << 17)
def _word_lemma(word: str) -> str:
    if word in _WORDS_OF_THEIR_OWN:
        return word
    if plural := _PLURAL_IN_VES.fullmatch(word):
        return f"{plural[1]}fe" if plural[1].endswith("i") else f"{plural[1]}f"
    return simplemma.lemmatize(word, lang="en").lower() if word.isalpha() else word
