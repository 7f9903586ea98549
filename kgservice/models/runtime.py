"""What all int8 models share: the device, the converted files, and batches without padding."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgservice import settings
from kgservice.errors import InputError, SetupError
from kgservice.files import built_once
from kgservice.iteration import batched, grouped
from kgservice.progress import notice
from kgservice.settings import WORKERS

Token = TypeVar("Token")
Output = TypeVar("Output")

MAX_BATCH_TOKENS = 1500  # Memory grows with them.
CONVERSION = 1  # Raise this when converted files change, so that cached ones are made again.


def _ctranslate2() -> Any:
    import ctranslate2  # It takes seconds, which commands without a model should not wait for.

    return ctranslate2


def resolve_device(device: str) -> str:
    """Turn `auto`, `cpu` or `cuda` into one of the last two."""
    if device == "cpu":
        return device
    if _ctranslate2().get_cuda_device_count():
        return "cuda"
    if device == "cuda":
        raise InputError("No CUDA device was found. Use --device cpu.")
    return "cpu"


def converted(name: str, convert: Callable[[Path], None]) -> Path:
    """Return the folder of a converted model, converting it at first use."""

    def build(folder: Path) -> None:
        notice(f"Preparing the model {name} (once)...")
        convert(folder)

    return built_once(settings.cache() / "models" / f"{name}-v{CONVERSION}", build)


def load(kind: str, folder: Path, device: str) -> tuple[Any, Tokenizer]:
    """Load a converted `Encoder`, `Generator` or `Translator` with its tokenizer."""
    device = resolve_device(device)
    # Batches are small, so one thread for each of several batches beats several threads on one.
    workers = WORKERS if device == "cpu" else 1
    try:
        model = getattr(_ctranslate2(), kind)(
            str(folder), device, compute_type="int8", inter_threads=workers, intra_threads=1
        )
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # Both libraries raise bare exceptions from native code.
        raise SetupError(f"Cannot load {folder}: {error}. Delete that folder; it is made again.") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return model, tokenizer


def in_even_batches(
    run: Callable[[list[list[Token]]], Sequence[Output]], inputs: Sequence[list[Token]], *, size: int
) -> list[Output]:
    """Run batches of equally long inputs on all cores, and return the outputs in the inputs' order.

    With no padding, and int8 scales for each row, an output is the same alone as in any batch.
    """
    by_length = grouped(range(len(inputs)), lambda index: len(inputs[index]))
    batches = [
        batch
        for length, indices in by_length.items()
        for batch in batched(indices, min(size, 1 + MAX_BATCH_TOKENS // max(length, 1)))
    ]
    outputs: dict[int, Output] = {}
    pool = ThreadPoolExecutor(WORKERS)
    try:
        results = pool.map(lambda batch: run([inputs[index] for index in batch]), batches)
        for batch, result in zip(batches, results, strict=True):
            outputs.update(zip(batch, result, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    return [outputs[index] for index in range(len(inputs))]


class TextEncoder:
    """A BERT-like encoder that gives the mean of a text's last states."""

    MAX_TOKENS = 512

    def __init__(self, folder: Path, device: str) -> None:
        self._model, self.tokenizer = load("Encoder", folder, device)
        self.tokenizer.enable_truncation(self.MAX_TOKENS)

    def encode(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        return self.encode_tokens([encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))])

    def encode_tokens(self, tokens: Sequence[list[int]]) -> list[NDArray[np.float32]]:
        return in_even_batches(self._mean_states, tokens, size=64)

    def _mean_states(self, batch: list[list[int]]) -> list[NDArray[np.float32]]:
        ctranslate2 = _ctranslate2()
        states = self._model.forward_batch(batch).last_hidden_state.to(ctranslate2.DataType.float32)
        return list(np.array(states.to_device(ctranslate2.Device.cpu)).mean(axis=1))
