"""spaCy's English pipeline, and the phrase types that the PoS filter needs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kgservice.downloads import conda_files
from kgservice.imports import hiding
from kgservice.memo import BatchMemo
from kgservice.vocabulary.relations import PhraseType

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PHRASE_TYPES = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "NUM"), PhraseType.NP),
    **dict.fromkeys(("VERB", "AUX"), PhraseType.VP),
    "ADJ": PhraseType.ADJP,
}


def pipeline_folder() -> Path:
    """The model is not on PyPI."""
    package = conda_files("spacy-model-en_core_web_sm 3.8.*", "en_core_web_sm-3.8")
    [config] = package.glob("site-packages/en_core_web_sm/*/config.cfg")
    return config.parent


def load_pipeline(exclude: Sequence[str]) -> "Language":
    with hiding("torch"):
        import spacy

    return spacy.load(pipeline_folder(), exclude=exclude)


class English:
    def __init__(self) -> None:
        self._pipeline = load_pipeline(exclude=["ner", "senter"])
        self._types = BatchMemo(self._root_types, capacity=100_000)

    def parse(self, texts: Iterable[str]) -> list["Doc"]:
        return list(self._pipeline.pipe(texts))

    def phrase_types(self, phrases: Iterable[str]) -> dict[str, PhraseType | None]:
        """A phrase that stands alone takes the type of its root."""
        return self._types(phrases)

    def _root_types(self, phrases: Sequence[str]) -> list[PhraseType | None]:
        parsed = self._pipeline.pipe(phrases, disable=["lemmatizer"])
        return [PHRASE_TYPES.get(doc[:].root.pos_) if doc else None for doc in parsed]
