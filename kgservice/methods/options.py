"""What a user chooses about a method. The command line's help reads this, so it imports nothing heavy."""

from dataclasses import dataclass
from enum import StrEnum

VERIFIED_THRESHOLD = 0.5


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

    @property
    def threshold(self) -> float:
        """Only `verified` has scores that tell good from bad."""
        if self.min_score is None:
            return VERIFIED_THRESHOLD if self.method is MethodName.VERIFIED else 0.0
        return self.min_score
