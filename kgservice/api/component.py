"""The spaCy component `kgservice`. spaCy imports this module for every pipeline, so it is light."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from kgservice.errors import InputError
from kgservice.iteration import batched
from kgservice.methods.options import Options, checked_window
from kgservice.records import Pair, to_json

if TYPE_CHECKING:
    from kgservice.api.views import Linked

# On each first sentence, as JSON and relative places, so that a Doc can still be saved, cut and joined.
ROWS = "kgservice_rows"


class SentenceLink(NamedTuple):
    first: Span
    second: Span
    result: "Linked"


class SentenceLinker:
    def __init__(self, options: Options, window: int, graph: bool, save: bool) -> None:
        from kgservice.api.kg import KG

        Doc.set_extension("links", getter=_links, force=True)
        Span.set_extension(ROWS, default=(), force=True)
        self._kg = KG(graph=graph)
        self._options, self._window, self._graph, self._save = options, window, graph, save

    def __reduce__(self) -> tuple[type["SentenceLinker"], tuple[Options, int, bool, bool]]:
        """Another process loads models of its own."""
        return type(self), (self._options, self._window, self._graph, self._save)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 32) -> Iterator[Doc]:
        for some in batched(docs, batch_size):
            wanted = [found for doc in some for found in self._neighbours(doc)]
            results = self._kg.enrich_pairs([pair for *_, pair in wanted], self._options, save=self._save)
            for first, _, _ in wanted:
                first._.set(ROWS, ())
            for (first, second, _), result in zip(wanted, results, strict=True):
                row = second.start_char - first.start_char, len(second.text), to_json(result)
                first._.set(ROWS, (*first._.get(ROWS), row))
            yield from some

    def _neighbours(self, doc: Doc) -> Iterator[tuple[Span, Span, Pair]]:
        from kgservice.text.sentences import is_sentence, within

        if len(doc) and not doc.has_annotation("SENT_START"):
            raise InputError('kgservice needs sentences. Add a parser, or nlp.add_pipe("sentencizer"), before it.')
        spans = [span for span in doc.sents if is_sentence(span.text)]
        for first, second in within(len(spans), self._window):
            one, other = spans[first - 1], spans[second - 1]
            yield one, other, Pair(one.text, other.text, f"{first}-{second}")


@Language.factory(
    "kgservice",
    default_config={"window": 1, "method": "verified", "top": 5, "min_score": None, "graph": True, "save": False},
    assigns=["doc._.links"],
    requires=["doc.sents"],
)
def make_component(
    nlp: Language,
    name: str,
    window: int,
    method: str,
    top: int | None,
    min_score: float | None,
    graph: bool,
    save: bool,
) -> SentenceLinker:
    """Puts the links between neighbouring sentences on `doc._.links`."""
    return SentenceLinker(Options.checked(method, top, min_score), checked_window(window), graph, save)


def _links(doc: Doc) -> list[SentenceLink]:
    from kgservice.api.views import Linked
    from kgservice.loaders.results import RESULT

    return [
        SentenceLink(first, second, Linked.of(RESULT.validate_json(row)))
        for first in (doc.sents if doc.has_annotation("SENT_START") else ())
        for distance, length, row in first._.get(ROWS)
        if (second := doc.char_span(first.start_char + distance, first.start_char + distance + length))
    ]
