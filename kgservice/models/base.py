"""Pretrained base models: from the Hugging Face hub, or from a folder."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kgservice import settings
from kgservice.errors import SetupError
from kgservice.files import file_digest
from kgservice.progress import notice

WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class BaseModel:
    """A hub name or a folder. What we train is a difference from exactly these weights."""

    name: str
    revision: str | None = None
    sha256: str | None = None

    @cached_property
    def folder(self) -> Path:
        """The folder that holds the model: fetched if need be, and verified."""
        folder = self._local_copy() or self._download()
        weights = folder / WEIGHTS
        if not weights.exists():
            raise SetupError(f"{folder} lacks {WEIGHTS}. {self._way_out}")
        if self.sha256 and file_digest(weights) != self.sha256:
            raise SetupError(
                f"{weights} is incomplete, or another version of {self.name}. "
                f"Delete {weights.resolve()} and try again. {self._way_out}"
            )
        return folder

    def _local_copy(self) -> Path | None:
        folders = [Path(self.name)] if Path(self.name).is_absolute() else []
        if own := os.environ.get("KG_BASE_MODELS"):
            folders.append(Path(own).expanduser() / Path(self.name).name)
        return next((folder for folder in folders if folder.is_dir()), None)

    def _download(self) -> Path:
        from huggingface_hub import snapshot_download, try_to_load_from_cache

        cache = settings.cache() / "huggingface"
        if not try_to_load_from_cache(self.name, WEIGHTS, cache, self.revision):
            notice(f"Fetching the base model {self.name} (once)...")
        try:
            folder = snapshot_download(
                self.name,
                revision=self.revision,
                cache_dir=cache,
                allow_patterns=["config.json", "tokenizer*.json", "vocab.*", "merges.txt", WEIGHTS],
            )
        except Exception as error:  # The hub's client lets its HTTP library's own errors through.
            cause = str(error).partition("\n")[0]
            raise SetupError(f"Cannot download the base model {self.name}: {cause}\n{self._way_out}") from error
        return Path(folder)

    @property
    def _way_out(self) -> str:
        return (
            f"To supply a local copy, put the files of https://huggingface.co/{self.name} "
            f"in FOLDER/{Path(self.name).name} and set KG_BASE_MODELS=FOLDER."
        )


MINILM = BaseModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
)
DISTILGPT2 = BaseModel(
    "distilbert/distilgpt2",
    "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b",
)
ROBERTA_LARGE = BaseModel(
    "FacebookAI/roberta-large",
    "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
)
FLAN_T5 = BaseModel(
    "google/flan-t5-large",
    "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a",
    "a9dd06ce490f139af36e9eb77dd3758b4fd07a08a73d5a1abe5ff2591e2d388e",
)
