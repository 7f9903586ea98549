"""spaCy's English pipeline, and the phrase types that the PoS filter needs."""

import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from kgservice import settings
from kgservice.downloads import conda_files
from kgservice.memo import BatchMemo
from kgservice.vocabulary.relations import PhraseType

if TYPE_CHECKING:
    from spacy.tokens import Doc

PHRASE_TYPES = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "NUM"), PhraseType.NP),
    **dict.fromkeys(("VERB", "AUX"), PhraseType.VP),
    "ADJ": PhraseType.ADJP,
}


def _import_spacy() -> ModuleType:
    """spaCy imports PyTorch if it can, which takes a second and serves nothing here.

    Hiding it would break other spaCy pipelines in the same process, so that is done only in our own.
    """
    if not settings.own_process or "torch" in sys.modules:
        return import_module("spacy")
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return import_module("spacy")
    finally:
        del sys.modules["torch"]


class English:
    def __init__(self) -> None:
        spacy = _import_spacy()
        # The model is not on PyPI.
        package = conda_files("spacy-model-en_core_web_sm 3.8.*", "en_core_web_sm-3.8")
        [config] = package.glob("site-packages/en_core_web_sm/*/config.cfg")
        self._pipeline = spacy.load(config.parent, exclude=["ner", "senter"])
        self._types = BatchMemo(self._root_types, capacity=100_000)

    def parse(self, texts: Iterable[str]) -> list["Doc"]:
        return list(self._pipeline.pipe(texts))

    def phrase_types(self, phrases: Iterable[str]) -> dict[str, PhraseType | None]:
        """A phrase that stands alone takes the type of its root."""
        return self._types(phrases)

    def _root_types(self, phrases: Sequence[str]) -> list[PhraseType | None]:
        parsed = self._pipeline.pipe(phrases, disable=["lemmatizer"])
        return [PHRASE_TYPES.get(doc[:].root.pos_) if doc else None for doc in parsed]
