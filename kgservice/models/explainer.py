"""The explainer: it reads two texts, and writes triples that connect them."""

from collections.abc import Sequence

from kgservice.memo import BatchMemo
from kgservice.models.bundle import Bundle
from kgservice.models.reading import as_tokens, load_translator, source_ids
from kgservice.models.runtime import in_even_batches
from kgservice.records import Texts, Triple
from kgservice.text.clauses import read_clause

BEAM = 6
MAX_TOKENS = 14
END = "</s>"


class Explainer:
    def __init__(self, bundle: Bundle, device: str = "auto") -> None:
        self._model, self._tokenizer = load_translator("explainer", bundle, device)
        self.triples = BatchMemo(self._compute, capacity=10_000)

    def _compute(self, pairs: Sequence[Texts]) -> list[list[Triple]]:
        sources = [as_tokens(self._tokenizer, source_ids(self._tokenizer, texts)) for texts in pairs]
        return in_even_batches(self._search, sources, size=12)

    def _search(self, sources: list[list[str]]) -> list[list[Triple]]:
        results = self._model.translate_batch(
            sources,
            beam_size=BEAM,
            num_hypotheses=BEAM,
            length_penalty=0,
            max_input_length=0,
            max_decoding_length=MAX_TOKENS,
            disable_unk=True,
            no_repeat_ngram_size=2,  # No "free speech requires free speech".
            return_end_token=True,
        )
        return [
            [
                triple
                for *tokens, last in result.hypotheses
                if last == END and (triple := read_clause(self._tokenizer.decoder.decode(tokens)))
            ]
            for result in results
        ]
