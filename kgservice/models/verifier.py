"""The verifier: it says whether two texts belong together, and of each candidate whether it is true, and helps."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from kgservice.models.bundle import Bundle
from kgservice.models.reading import as_tokens, load_translator, source_ids
from kgservice.records import Texts, Triple
from kgservice.settings import WORKERS
from kgservice.text.clauses import as_clause

RELATED, UNRELATED = "▁same", "▁different"
TRUE, FALSE, HELPS, NO_HELP = "▁true", "▁false", "▁yes", "▁no"

Case = tuple[Texts, Sequence[Triple]]


class Script(NamedTuple):
    ids: list[int]
    verdicts: list[int]  # Where each candidate's TRUE stands. Its HELPS follows.


def script(tokenizer: Tokenizer, triples: Sequence[Triple]) -> Script:
    """All candidates in one row, as in "same rain causes mud? true yes rain is a car? true yes".

    So the texts are read only once. A verdict is the probability of its word, and depends on no later candidate.
    """
    ids = [tokenizer.token_to_id(RELATED) or 0]
    verdicts = []
    for triple in triples:
        ids += tokenizer.encode(f"{as_clause(triple)}?", add_special_tokens=False).ids
        verdicts.append(len(ids))
        ids += [tokenizer.token_to_id(word) or 0 for word in (TRUE, HELPS)]
    return Script(ids, verdicts)


class Verifier:
    def __init__(self, bundle: Bundle, device: str = "auto") -> None:
        self._model, self._tokenizer = load_translator("verifier", bundle, device)
        self.calibration: dict[str, list[float]] = bundle.options["calibration"]

    def verdicts(self, cases: Sequence[Case]) -> list[np.ndarray]:
        """Return three log-odds for each candidate: it is true; if so, it helps; and the texts belong together."""
        with ThreadPoolExecutor(WORKERS) as pool:
            return list(pool.map(self._judge, cases))

    def _judge(self, case: Case) -> np.ndarray:
        texts, triples = case
        if not triples:
            return np.empty((0, 3))
        ids, places = script(self._tokenizer, triples)
        source, target = (as_tokens(self._tokenizer, some) for some in (source_ids(self._tokenizer, texts), ids))
        [result] = self._model.score_batch([source], [target], max_input_length=0)
        logs = np.array(result.log_probs)[[(place, place + 1, 0) for place in places]].clip(-12, -1e-4)
        return np.asarray(logs - np.log(-np.expm1(logs)))
