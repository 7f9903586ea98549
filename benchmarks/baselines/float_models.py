"""The shipped models in float32 transformers, one input at a time. All else is the product's own code."""

import math
from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from kgservice.memo import BatchMemo
from kgservice.models.adapted import merged_t5
from kgservice.models.base import MINILM
from kgservice.models.bundle import Bundle
from kgservice.models.comet import Comet
from kgservice.models.conversion import merged_classifier, merged_generator
from kgservice.models.corec import Corec, Ends
from kgservice.models.explainer import END as T5_END
from kgservice.models.explainer import Explainer
from kgservice.models.generator import BEAM, END, MAX_TOKENS, Guess, Prompt, relation_token
from kgservice.models.minilm import MiniLM
from kgservice.models.reading import as_tokens
from kgservice.models.retriever import Retriever
from kgservice.models.shelf import Models
from kgservice.models.verifier import Case, Verifier
from kgservice.vectors.space import unit

EVERYTHING = 10**9


class FloatCorec(Corec):
    def __init__(self, bundle: Bundle) -> None:
        self._network = merged_classifier(bundle)
        self._tokenizer = AutoTokenizer.from_pretrained(bundle.base.folder)
        self._memo = BatchMemo(self._compute, capacity=EVERYTHING)

    @torch.inference_mode()
    def _compute(self, pairs: Sequence[Ends]) -> list[np.ndarray]:
        texts = (f"{head} {self._tokenizer.mask_token} {tail}" for head, tail in pairs)
        inputs = (self._tokenizer(text, return_tensors="pt") for text in texts)
        return [self._network(one["input_ids"], one["attention_mask"]).sigmoid()[0].numpy() for one in inputs]


class FloatMiniLM(MiniLM):
    def __init__(self) -> None:
        self._model = AutoModel.from_pretrained(MINILM.folder)
        self._tokenizer = AutoTokenizer.from_pretrained(MINILM.folder)
        self._memo = BatchMemo(self.embed, capacity=EVERYTHING)

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> list[np.ndarray]:
        inputs = (self._tokenizer(text, return_tensors="pt") for text in texts)
        return [unit(self._model(**one).last_hidden_state[0].mean(0).numpy()) for one in inputs]


class FloatGenerator:
    def __init__(self, bundle: Bundle) -> None:
        self._model, self._tokens = merged_generator(bundle)
        self._ids = {token: index for index, token in enumerate(self._tokens)}
        self._tokenizer = AutoTokenizer.from_pretrained(bundle.base.folder)

    def __call__(self, prompts: Sequence[Prompt]) -> list[list[Guess]]:
        return [self._beam(prompt) for prompt in prompts]

    @torch.inference_mode()
    def _beam(self, prompt: Prompt) -> list[Guess]:
        tokens = [END, *self._tokenizer.tokenize(f" {prompt[0]}"), relation_token(prompt[1])]
        given, end = torch.tensor([[self._ids[token] for token in tokens]]), self._ids[END]
        found = self._model.generate(
            given,
            attention_mask=torch.ones_like(given),
            num_beams=BEAM,
            num_return_sequences=BEAM,
            length_penalty=0.0,
            min_new_tokens=1,
            max_new_tokens=MAX_TOKENS,
            eos_token_id=end,
            pad_token_id=end,
            early_stopping=True,
            output_scores=True,
            return_dict_in_generate=True,
        )
        return [
            Guess(self._text(ids[: ids.index(end)]), math.exp(score))
            for ids, score in zip(found.sequences[:, len(tokens) :].tolist(), found.sequences_scores, strict=True)
            if end in ids
        ]

    def _text(self, ids: list[int]) -> str:
        return str(self._tokenizer.convert_tokens_to_string([self._tokens[index] for index in ids])).strip()


class FloatT5:
    """It stands where CTranslate2's translator does."""

    def __init__(self, bundle: Bundle) -> None:
        self._model = merged_t5(bundle.base.folder, bundle.read_arrays()).float()
        self.tokenizer = Tokenizer.from_file(str(bundle.base.folder / "tokenizer.json"))

    @torch.inference_mode()
    def translate_batch(self, sources: list[list[str]], **options: Any) -> list[SimpleNamespace]:
        [source] = sources
        found = self._model.generate(
            self._ids(source),
            num_beams=options["beam_size"],
            num_return_sequences=options["num_hypotheses"],
            length_penalty=0.0,
            max_new_tokens=options["max_decoding_length"],
            no_repeat_ngram_size=options["no_repeat_ngram_size"],
            early_stopping=True,
        )
        written = [as_tokens(self.tokenizer, ids[1:]) for ids in found.tolist()]
        ended = [tokens[: tokens.index(T5_END) + 1] for tokens in written if T5_END in tokens]
        return [SimpleNamespace(hypotheses=ended)]

    @torch.inference_mode()
    def score_batch(self, sources: list[list[str]], targets: list[list[str]], **_: Any) -> list[SimpleNamespace]:
        wanted = self._ids(*targets)
        logs = self._model(self._ids(*sources), labels=wanted).logits.log_softmax(2)
        return [SimpleNamespace(log_probs=logs.gather(2, wanted[..., None]).flatten().tolist())]

    def _ids(self, tokens: list[str]) -> torch.Tensor:
        return torch.tensor([[*map(self.tokenizer.token_to_id, tokens)]])


class FloatExplainer(Explainer):
    def __init__(self, bundle: Bundle) -> None:
        self._model = FloatT5(bundle)
        self._tokenizer = self._model.tokenizer
        self.triples = BatchMemo(self._compute, capacity=EVERYTHING)


class FloatVerifier(Verifier):
    def __init__(self, bundle: Bundle) -> None:
        self._model = FloatT5(bundle)
        self._tokenizer = self._model.tokenizer
        self.calibration = bundle.options["calibration"]

    def verdicts(self, cases: Sequence[Case]) -> list[np.ndarray]:
        return [*map(self._judge, cases)]


class FloatModels(Models):
    @cached_property
    def explainer(self) -> Explainer:
        return FloatExplainer(self.bundle("explainer"))

    @cached_property
    def verifier(self) -> Verifier:
        return FloatVerifier(self.bundle("verifier"))

    @cached_property
    def corec(self) -> Corec:
        return FloatCorec(self.bundle("corec"))

    @cached_property
    def minilm(self) -> MiniLM:
        return FloatMiniLM()

    @cached_property
    def comet(self) -> Comet:
        bundle = self.bundle("comet")
        share = bundle.options["retriever_share"]
        return Comet((FloatGenerator(bundle), 1 - share), (Retriever(bundle, self.minilm.embed), share))
