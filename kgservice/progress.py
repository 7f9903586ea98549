"""Progress and notices, on standard error."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

LOG_SECONDS = 10

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Advance(Protocol):
    def __call__(self, amount: float, detail: str = "", /) -> None: ...


def notice(message: str) -> None:
    console.print(printable(message))


def printable(text: str) -> str:
    """Users' text must not reach the terminal as control codes."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


@contextmanager
def progress(label: str, total: float | None, *, done: float = 0) -> Iterator[Advance]:
    """Show a bar in a terminal, and a line now and then in a log."""
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[detail]}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = bar.add_task(label, total=total, completed=int(done), detail="")
    logged_at = time.monotonic()

    def advance(amount: float, detail: str = "") -> None:
        nonlocal logged_at
        bar.update(task, advance=amount, detail=detail)
        if bar.disable and time.monotonic() - logged_at > LOG_SECONDS:
            logged_at = time.monotonic()
            share = f"{bar.tasks[0].percentage:.0f}%" if total else ""
            notice(f"{label}: {share} {detail}".rstrip())

    if bar.disable:
        notice(f"{label}...")
    with bar:
        yield advance


def duration(seconds: float) -> str:
    """
    >>> [duration(seconds) for seconds in (0.2, 75, 400, 9000)]
    ['1 s', '75 s', '7 min', '2.5 h']
    """
    if seconds < 100:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
