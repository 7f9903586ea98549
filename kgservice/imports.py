"""A quicker start for the `kg` command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from kgservice import settings


@contextmanager
def hiding(*modules: str) -> Iterator[None]:
    """Keep a library from importing heavy modules that it can do without.

    A user's own program may want the library whole, so this does nothing there.
    """
    hidden = [name for name in modules if settings.own_process and name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None makes an import fail.
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
