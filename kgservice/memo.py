"""Compute in batches, and each distinct thing once."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from threading import Lock
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class BatchMemo(Generic[Key, Value]):
    """`functools.lru_cache` for a function of many keys at once. Threads may share it."""

    def __init__(self, compute: Callable[[Sequence[Key]], Iterable[Value]], *, capacity: int) -> None:
        self._compute = compute
        self._capacity = capacity
        self._known: OrderedDict[Key, Value] = OrderedDict()
        self._lock = Lock()

    def __call__(self, keys: Iterable[Key]) -> dict[Key, Value]:
        distinct = list(dict.fromkeys(keys))
        with self._lock:
            values = {key: self._known[key] for key in distinct if key in self._known}
        if missing := [key for key in distinct if key not in values]:
            values.update(zip(missing, self._compute(missing), strict=True))
        with self._lock:
            for key, value in values.items():
                self._known[key] = value
                self._known.move_to_end(key)
            while len(self._known) > self._capacity:
                self._known.popitem(last=False)
        return {key: values[key] for key in distinct}
