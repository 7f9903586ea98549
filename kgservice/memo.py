"""Compute in batches, and each distinct thing once."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class BatchMemo(Generic[Key, Value]):
    """`functools.lru_cache` for a function of many keys at once."""

    def __init__(self, compute: Callable[[Sequence[Key]], Iterable[Value]], *, capacity: int) -> None:
        self._compute = compute
        self._capacity = capacity
        self._known: OrderedDict[Key, Value] = OrderedDict()

    def __call__(self, keys: Iterable[Key]) -> dict[Key, Value]:
        distinct = list(dict.fromkeys(keys))
        if missing := [key for key in distinct if key not in self._known]:
            self._known.update(zip(missing, self._compute(missing), strict=True))
        values = {key: self._known[key] for key in distinct}
        for key in distinct:
            self._known.move_to_end(key)
        while len(self._known) > self._capacity:
            self._known.popitem(last=False)
        return values
