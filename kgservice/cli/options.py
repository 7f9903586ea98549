"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kgservice.methods.options import VERIFIED_THRESHOLD, MethodName, Options

SOME_ROWS_UNUSABLE = 3  # Exit status. 1 is a failure, and 2 a wrong option.


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
DeviceOption = Annotated[Device, typer.Option(help="auto takes CUDA when there is a device.")]
NoGraph = Annotated[bool, typer.Option("--no-graph", help="Neither read nor write the graph; start no Neo4j.")]
MethodOption = Annotated[MethodName, typer.Option(help="How to find paths.")]
Top = Annotated[str, typer.Option(metavar="K|all", help="How many to give.")]
MinScore = Annotated[float, typer.Option(min=0, max=1, help="Drop what a model scores below this.")]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=1, help=f"Drop paths below this. [default: {VERIFIED_THRESHOLD} for verified, and else 0]"),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a file that holds something else.")]
Relations = Annotated[list[str] | None, typer.Option(help="Only this relation. Repeat it for several.")]
Origins = Annotated[
    list[str] | None, typer.Option(help="Only this origin: conceptnet, explainer, corec, comet or your own.")
]
Csqa = Annotated[
    Path | None, typer.Option(help="A folder with CommonsenseQA and inhouse_split_qids.txt. [default: download them]")
]
ScoreFilter = Annotated[float | None, typer.Option(min=0, max=1, help="Drop predictions that score below this.")]


def parse_top(top: str) -> int | None:
    if top.lower() == "all":
        return None
    if not (top.isdecimal() and int(top) > 0):
        raise typer.BadParameter(f"{top!r} is neither a positive number nor 'all'.", param_hint="--top")
    return int(top)


def method_options(method: MethodName, top: str, min_score: float | None) -> Options:
    return Options.checked(method, parse_top(top), min_score)
