"""`kg train`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgservice.cli.options import Device, DeviceOption, Json
from kgservice.errors import InputError

if TYPE_CHECKING:
    from kgservice.evaluation.report import Row
    from kgservice.evaluation.split import Split
    from kgservice.models.bundle import Bundle

app = typer.Typer()


class Kind(StrEnum):
    COREC = "corec"
    COMET = "comet"
    JUDGE = "judge"


@app.command()
def train(
    model: Kind,
    train: Annotated[
        Path | None,
        typer.Option(help="Triples, as in CN-100k or `kg load triples`. [default: download CN-100k]"),
    ] = None,
    test: Annotated[
        Path | None, typer.Option(help="Triples to score on. [default: CN-100k's, without --train]")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A folder. [default: in KG_HOME, where it replaces the shipped model]"),
    ] = None,
    base: Annotated[str | None, typer.Option(help="A Hugging Face model, or a folder with one.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1)] = None,
    rate: Annotated[float | None, typer.Option(min=0, help="The peak learning rate.")] = None,
    seed: int = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a model that was trained earlier.")] = False,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Train COREC-LM, COMET or COMET's judge, and print the paper's scores. The defaults give the shipped weights.

    The same command again goes on from the last checkpoint. Example: kg train corec
    """
    from kgservice.cli import display
    from kgservice.evaluation.split import Split
    from kgservice.loaders.cn100k import fetch_cn100k, read_examples
    from kgservice.models.base import BaseModel
    from kgservice.models.bundle import CARD, own_folder
    from kgservice.progress import notice

    folder = (output or own_folder(model)).absolute()
    if folder.exists() and any(folder.iterdir()) and not (overwrite and (folder / CARD).exists()):
        raise InputError(f"{folder} is not empty. Choose another -o; --overwrite replaces a model, and nothing else.")
    test = test or (None if train else fetch_cn100k("test"))
    train = train or fetch_cn100k("train100k")
    split = Split.read(test, train) if test else None
    examples = split.training if split else read_examples(train)

    from kgservice.models.networks import torch_device
    from kgservice.training import train as training

    recipe = training.RECIPES[model]
    schedule = replace(
        recipe.schedule, epochs=epochs or recipe.schedule.epochs, rate=rate or recipe.schedule.rate, seed=seed
    )
    if base:
        recipe = replace(recipe, base=BaseModel(str(Path(base).resolve()) if Path(base).is_dir() else base))
    bundle = training.Training(model, replace(recipe, schedule=schedule), folder, torch_device(device)).on_triples(
        examples
    )
    in_use = " It is used from now on; remove that folder to go back." if folder == own_folder(model) else ""
    notice(f"Wrote {model} {bundle.version} to {folder}.{in_use}")
    if split:
        (display.print_json if json else display.print_table)(_scores(model, bundle, split, device))


def _scores(kind: Kind, bundle: "Bundle", split: "Split", device: str) -> list["Row"]:
    """Score the model as it will be used: rounded, converted and in int8."""
    from kgservice.evaluation.comet import comet_rows, judge_rows
    from kgservice.evaluation.corec import corec_rows
    from kgservice.models.corec import Corec
    from kgservice.models.judge import Judge

    match kind:
        case Kind.COREC:
            return corec_rows(Corec(bundle, device), split, seed=0)
        case Kind.COMET:
            return comet_rows(bundle, split, device)
        case Kind.JUDGE:
            return judge_rows(Judge.load(bundle), split)
