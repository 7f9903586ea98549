"""`kg answer`."""

from pathlib import Path
from typing import Annotated

import typer

from kgservice.cli.options import SOME_ROWS_UNUSABLE, Device, DeviceOption, Json
from kgservice.errors import InputError

app = typer.Typer()


@app.command()
def answer(
    question: Annotated[str | None, typer.Argument()] = None,
    choices: Annotated[list[str] | None, typer.Argument(metavar="CHOICE...")] = None,
    file: Annotated[Path | None, typer.Option(help="Questions as in CommonsenseQA or OpenBookQA, or a table.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many pairs and paths to show.")] = 3,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Choose an answer with KagNet, and show the paths that had the most attention.

    Example: kg answer "Where would you keep a broom?" closet ocean oven
    """
    if (question is None) == (file is None):
        raise InputError(
            'Give a question and its choices, as in `kg answer "Where is a broom?" closet sea`, or --file.'
        )

    from kgservice.cli import display
    from kgservice.engine import Engine
    from kgservice.loaders.questions import read_questions
    from kgservice.progress import notice
    from kgservice.qa.limits import one_question, unanswerable, usable

    items = usable([*read_questions(file)], file) if file else [one_question(question or "", choices or [])]
    answerer = Engine(device=device).answerer
    right, unusable = [], 0
    for item in items:
        found = answerer.answer(item, top)
        if found.error and not file:
            raise unanswerable(found.error)
        if found.error:
            notice(found.error)
            unusable += 1
        elif found.key:
            right.append(found.answer == found.key)
        if json:
            display.print_json([found])
        elif not found.error:
            display.print_answer(found)
    if right:
        notice(f"{sum(right):,} of the {len(right):,} with a known answer are right ({sum(right) / len(right):.1%}).")
    raise typer.Exit(SOME_ROWS_UNUSABLE if unusable else 0)
