"""Find the unstated commonsense between two sentences, and keep it in Neo4j."""

from typing import TYPE_CHECKING

from kgservice.errors import KgError

if TYPE_CHECKING:
    from kgservice.api.kg import KG

__all__ = ["KG", "KgError"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """`kg --help` should not wait for the API's imports."""
    if name != "KG":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kgservice.api.kg import KG

    return KG
