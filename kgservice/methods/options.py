"""What a user chooses about a method. The command line's help reads this, so it imports nothing heavy."""

from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral

from kgservice.errors import InputError

VERIFIED_THRESHOLD = 0.45
MAX_COUNT = 1_000_000
MAX_WINDOW = 20  # Sentences of a document.


class MethodName(StrEnum):
    VERIFIED = "verified"
    CONNECT = "co-nnect"
    COREC = "corec"
    COMET = "comet"
    STATIC = "static"
    STATIC_REPLACED = "static-replaced"

    @property
    def is_static(self) -> bool:
        return self in (MethodName.STATIC, MethodName.STATIC_REPLACED)

    @property
    def models(self) -> tuple[str, ...]:
        others = {
            "verified": ("explainer", "verifier"),
            "co-nnect": ("corec", "comet"),
            "comet": ("comet",),
            "static": (),
        }
        return others.get(self, ("corec",))


@dataclass(frozen=True)
class Options:
    method: MethodName = MethodName.VERIFIED
    top: int | None = 5  # None keeps all paths.
    min_score: float | None = None

    @classmethod
    def checked(cls, method: str, top: int | None, min_score: float | None) -> "Options":
        if method not in [*MethodName]:
            raise InputError(f"Unknown method {method!r}. Use one of: {', '.join(MethodName)}.")
        if min_score is not None and not 0 <= min_score <= 1:
            raise InputError(f"min_score is {min_score}, and must be from 0 to 1.")
        return cls(
            MethodName(method),
            checked_top(top),
            None if min_score is None else float(min_score),
        )

    @property
    def threshold(self) -> float:
        """Only `verified` has scores that tell good from bad."""
        if self.min_score is None:
            return VERIFIED_THRESHOLD if self.method is MethodName.VERIFIED else 0.0
        return self.min_score


def positive(name: str, count: int) -> int:
    if not (isinstance(count, Integral) and 1 <= count <= MAX_COUNT):
        hint = " None gives all." if str(count) == "all" else ""
        raise InputError(f"{name} is {count!r}, and must be a whole number from 1 to {MAX_COUNT:,}.{hint}")
    return int(count)


def checked_top(top: int | None) -> int | None:
    return None if top is None else positive("top", top)


def checked_window(window: int) -> int:
    if positive("window", window) > MAX_WINDOW:
        raise InputError(f"window is {window}, and the limit is {MAX_WINDOW}.")
    return int(window)
