"""What the explainer and the verifier share: their network in int8, and how it is given two texts."""

from functools import partial
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from kgservice.apart import run_apart
from kgservice.errors import SetupError
from kgservice.models.bundle import Bundle
from kgservice.models.runtime import converted, load
from kgservice.records import Texts

PAD = 0
LENGTH_STEP = 12


def load_translator(kind: str, bundle: Bundle, device: str) -> tuple[Any, Tokenizer]:
    return load("Translator", converted(f"{kind}-{bundle.weights_version}", partial(_convert, bundle)), device)


def _convert(bundle: Bundle, folder: Path) -> None:
    """In a process of its own, since this one would keep the gigabytes that it takes."""
    _ = bundle.base.folder  # Fetched here, where the user sees it.
    if cause := run_apart("kgservice.models.conversion:convert_t5", bundle, folder):
        raise SetupError(f"Cannot prepare {bundle.folder} ({cause}). That takes 3 GB of memory, and 1 GB of disk.")


def source_ids(tokenizer: Tokenizer, texts: Texts) -> list[int]:
    """The padding is read like any other token, so a pair's output is the same in every batch of its length."""
    ids: list[int] = tokenizer.encode(" | ".join(text.lower() if text.isupper() else text for text in texts)).ids
    return ids + [PAD] * (-len(ids) % LENGTH_STEP)


def as_tokens(tokenizer: Tokenizer, ids: list[int]) -> list[str]:
    return [tokenizer.id_to_token(number) or "" for number in ids]
