"""What a user chooses about a method. The command line's help reads this, so it imports nothing heavy."""

from dataclasses import dataclass
from enum import StrEnum


class MethodName(StrEnum):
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
        return {"co-nnect": ("corec", "comet"), "comet": ("comet",), "static": ()}.get(self, ("corec",))


@dataclass(frozen=True)
class Options:
    method: MethodName = MethodName.CONNECT
    top: int | None = 5  # None keeps all paths.
    min_score: float = 0.0
