"""A trained model on disk: a card, and the difference of its weights from its base model's."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from kgservice import settings
from kgservice.errors import SetupError
from kgservice.files import digest, file_digest
from kgservice.models.base import BaseModel

CARD = "card.json"
WEIGHTS = "weights.npz"
SHIPPED = Path(__file__).parent / "weights"

# A matrix's difference is rounded to half its row's standard deviation. That costs no accuracy, and
# compresses to about 3.5 bits a weight.
ROUNDING = 0.5
ADAPTER_ROUNDING = 0.2  # Its two factors multiply their errors.
SMALL = 100_000  # Arrays with fewer numbers are kept in float16.


def own_folder(kind: str) -> Path:
    return settings.home() / "models" / kind


@dataclass(frozen=True)
class Bundle:
    folder: Path
    base: BaseModel
    options: dict[str, Any]  # What the network needs besides its weights.

    @classmethod
    def find(cls, kind: str, folder: Path | None = None) -> Self:
        """Return the model in a folder, or else the user's own of this kind, or else the shipped one."""
        own, shipped = own_folder(kind), cls.read(SHIPPED / kind)
        found = cls.read(folder or own) if folder or own.exists() else shipped
        if found.options.keys() != shipped.options.keys():
            raise SetupError(f"{found.folder} holds no {kind} model. `kg train {kind}` makes one.")
        return found

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            card = json.loads((folder / CARD).read_bytes())
            return cls(folder, BaseModel(**card["base"]), card["options"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise SetupError(f"{folder} holds no usable model ({error}). Remove it, or train again.") from error

    @cached_property
    def version(self) -> str:
        return digest(*self._weights, self.options, length=6)

    @property
    def weights_version(self) -> str:
        """Unlike `version`, it is the same whatever the options."""
        return digest(*self._weights, length=6)

    @cached_property
    def _weights(self) -> tuple[str, str | None]:
        return file_digest(self.folder / WEIGHTS), self.base.sha256

    def write_card(self, **notes: object) -> None:
        card = {"base": asdict(self.base), "options": self.options, **notes}
        (self.folder / CARD).write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")

    def write_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        packed: dict[str, Any] = {}
        for name, array in arrays.items():
            if array.dtype.kind != "f":
                packed[name] = array
            elif name.endswith((".up", ".down")):
                step = np.float32(max(ADAPTER_ROUNDING * array.std(), np.abs(array).max() / 127) + 1e-12)
                packed |= {name: np.rint(array / step).astype(np.int8), f"{name}:step": step}
            elif array.size < SMALL:
                packed[name] = array.astype(np.float16)
            else:
                step = np.maximum(ROUNDING * array.std(1), np.abs(array).max(1) / 127)[:, None] + 1e-12
                packed[name] = np.rint(array / step).astype(np.int8)
                packed[f"{name}:step"] = step.astype(np.float32)
        np.savez_compressed(self.folder / WEIGHTS, **packed)

    def read_arrays(self, prefix: str = "") -> dict[str, NDArray[Any]]:
        """Return the arrays whose names start with `prefix`, named without it."""

        def unpacked(name: str) -> NDArray[Any]:
            array: NDArray[Any] = packed[name]
            if array.dtype == np.int8:
                array = array * packed[f"{name}:step"]
            return array.astype(np.float32) if array.dtype == np.float16 else array

        try:
            with np.load(self.folder / WEIGHTS) as packed:
                names = [name for name in packed if name.startswith(prefix) and not name.endswith(":step")]
                return {name.removeprefix(prefix): unpacked(name) for name in names}
        except (BadZipFile, ValueError, EOFError) as error:
            raise SetupError(f"{self.folder / WEIGHTS} is damaged ({error}). Install or train it again.") from error
