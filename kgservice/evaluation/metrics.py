"""The two similarities of the paper's table 3."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from kgservice import settings
from kgservice.engine import Engine
from kgservice.errors import SetupError
from kgservice.files import digest
from kgservice.iteration import batched
from kgservice.models.base import ROBERTA_LARGE
from kgservice.progress import Advance, progress
from kgservice.records import to_json
from kgservice.vectors.numberbatch import STOP_WORDS
from kgservice.vectors.space import VectorSpace, unit

if TYPE_CHECKING:
    from torch import Tensor

FULL_NUMBERBATCH = 400_000  # Terms. The English file of 19.08 has 516,782.

Comparison = tuple[str, str]  # A candidate and a reference, neither of them empty.
Embedded = list["Tensor"]  # A text's vectors, mask and token weights, as a batch of one.


class Metric(Protocol):
    name: str
    label: str
    note: str
    version: str
    comparable: bool  # With the paper.
    slow: bool

    def __call__(self, comparisons: Sequence[Comparison]) -> list[float]: ...


def choose_metrics(engine: Engine, device: str, *, bertscore: bool) -> list[Metric]:
    others = [BertScore(device)] if bertscore else []
    terms = engine.connection.read("store_counts")[0]["vectors"] if engine.knowledge.dimensions else 0
    described = f"Numberbatch ({terms:,} terms)" if terms else "MiniLM"
    return [Cosine(engine.space, described, comparable=terms >= FULL_NUMBERBATCH), *others]


class Cosine:
    """Between the mean vectors of two texts' words, stop words and unknown words aside."""

    name = "cosine"
    slow = False

    def __init__(self, space: VectorSpace, described: str, *, comparable: bool) -> None:
        self._space = space
        self.version = described
        self.comparable = comparable
        self.label = f"Cosine in {described}"
        self.note = "" if comparable else "Only full Numberbatch is comparable with the paper."

    def __call__(self, comparisons: Sequence[Comparison]) -> list[float]:
        words = {text: _content_words(text) for texts in comparisons for text in texts}
        vectors = self._space.vectors(sorted({word for some in words.values() for word in some}))
        means = {text: unit(np.sum([vectors[word] for word in some], axis=0)) for text, some in words.items()}
        return [float(np.sum(means[candidate] * means[reference])) for candidate, reference in comparisons]


def _content_words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+(?:'\w+)?", text.lower()) if word not in STOP_WORDS]


class BertScore:
    """F1 by the bert-score package, with its defaults for English.

    Its own loop pads every batch and reads a reference again for each method. This one gives its model each text
    once, in batches of like length, and keeps the scores, so that an interrupted or extended comparison goes on.
    """

    name = "bertscore"
    label = "BERTScore F1 with roberta-large"
    note = "It reads the first 510 tokens of a text, so the best paths."
    comparable = slow = True

    LAYERS = 17
    TOKENS_PER_BATCH = 1024

    def __init__(self, device: str) -> None:
        try:
            self.version = version("bert-score")
        except PackageNotFoundError as error:
            raise SetupError(
                "BERTScore needs the bert-score package. Run `pip install bert-score`, or add --no-bertscore."
            ) from error
        self._asked_device = device
        self._references: dict[str, Embedded] = {}
        self._length = lru_cache(10_000)(lambda text: len(self._tokenizer.encode(text, truncation=True)))

    def __call__(self, comparisons: Sequence[Comparison]) -> list[float]:
        keys = {texts: digest(texts, self.version, ROBERTA_LARGE.sha256, length=32) for texts in comparisons}
        with _kept_scores() as kept:
            scores = dict(
                kept.execute(
                    "SELECT * FROM scores WHERE key IN (SELECT value FROM json_each(?))", [to_json([*keys.values()])]
                )
            )
            if missing := [texts for texts, key in keys.items() if key not in scores]:
                for texts, score in self._compute(missing):
                    scores[keys[texts]] = score
                    kept.execute("REPLACE INTO scores VALUES (?, ?)", (keys[texts], score))
        return [scores[keys[texts]] for texts in comparisons]

    def _compute(self, comparisons: Sequence[Comparison]) -> Iterator[tuple[Comparison, float]]:
        from bert_score.utils import greedy_cos_idf

        wanted = defaultdict(set)
        for candidate, reference in comparisons:
            wanted[candidate].add(reference)
        fresh = {reference for _, reference in comparisons} - self._references.keys()
        with progress("BERTScore", sum(map(self._length, [*fresh, *wanted]))) as advance:
            self._references.update(self._embedded(fresh, advance))
            for candidate, ours in self._embedded(wanted, advance):
                for reference in wanted[candidate]:
                    *_, f1 = greedy_cos_idf(*self._references[reference], *ours)
                    yield (candidate, reference), float(f1)

    def _embedded(self, texts: Iterable[str], advance: Advance) -> Iterator[tuple[str, Embedded]]:
        """One thread for each of several batches is half as fast again as several threads on one."""
        import torch

        threads = torch.get_num_threads()
        workers = threads if self._model.device.type == "cpu" else 1
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            for some in batched(self._batches(texts), 4 * workers):  # The vectors of all would not fit in memory.
                for batch, embedded in zip(some, pool.map(self._embed, some), strict=True):
                    yield from zip(batch, embedded, strict=True)
                    advance(sum(map(self._length, batch)))
        torch.set_num_threads(threads)

    def _embed(self, batch: list[str]) -> list[Embedded]:
        from bert_score.utils import get_bert_embedding

        weights = defaultdict(lambda: 1.0, {self._tokenizer.cls_token_id: 0.0, self._tokenizer.sep_token_id: 0.0})
        parts = get_bert_embedding(batch, self._model, self._tokenizer, weights, device=self._model.device)
        return [[part[None, : own[1].sum()].float().cpu() for part in own] for own in zip(*parts, strict=True)]

    def _batches(self, texts: Iterable[str]) -> list[list[str]]:
        batches: list[list[str]] = []
        for text in sorted(sorted(texts), key=self._length):
            if not batches or (len(batches[-1]) + 1) * self._length(text) > self.TOKENS_PER_BATCH:
                batches.append([])
            batches[-1].append(text)
        return batches

    @cached_property
    def _tokenizer(self) -> Any:
        from bert_score.utils import get_tokenizer

        return get_tokenizer(str(ROBERTA_LARGE.folder))

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModel

        from kgservice.models.networks import fastest_float, torch_device

        device = torch_device(self._asked_device)
        # Not the package's loader, which takes any folder with "t5" in its path for a T5 model.
        model = AutoModel.from_pretrained(
            ROBERTA_LARGE.folder, num_hidden_layers=self.LAYERS, add_pooling_layer=False, attn_implementation="eager"
        )
        return model.to(device, fastest_float(device))


@contextmanager
def _kept_scores() -> Iterator[sqlite3.Connection]:
    file = settings.cache() / "bertscore.sqlite"
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as kept:
            kept.executescript("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS scores (key PRIMARY KEY, score)")
            yield kept
    except sqlite3.Error as error:
        raise SetupError(f"Cannot use {file} ({error}). Delete it; its scores are computed again.") from error
