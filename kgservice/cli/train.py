"""`kg train`."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgservice.cli.options import Csqa, Device, DeviceOption, Json
from kgservice.errors import InputError
from kgservice.records import DataSetName

if TYPE_CHECKING:
    from collections.abc import Callable

    from kgservice.evaluation.report import Row
    from kgservice.evaluation.split import Split
    from kgservice.models.bundle import Bundle
    from kgservice.training.train import Recipe, Training

    Start = Callable[[Recipe], Training]  # Applies the user's options.

app = typer.Typer()


class Kind(StrEnum):
    EXPLAINER = "explainer"
    VERIFIER = "verifier"
    COREC = "corec"
    COMET = "comet"
    JUDGE = "judge"
    KAGNET = "kagnet"


@app.command()
def train(
    model: Kind,
    train: Annotated[
        Path | None,
        typer.Option(help="Triples, as in CN-100k or `kg load triples`; or questions. [default: download them]"),
    ] = None,
    test: Annotated[
        Path | None, typer.Option(help="Triples to score on. [default: CN-100k's, without --train]")
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(help="A filled sheet, to adapt the explainer or verifier in use.")
    ] = None,
    explagraphs: Annotated[Path | None, typer.Option(help="Its train.tsv. [default: download it]")] = None,
    copa_sse: Annotated[Path | None, typer.Option(help="Its dev-explained.jsonl. [default: download it]")] = None,
    csqa: Csqa = None,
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
    """Train a model, and print its scores. The defaults follow the shipped recipe.

    The explainer and the verifier learn from data that comes with the package, and from ExplaGraphs and COPA-SSE;
    or else from --sheet. KagNet learns from questions and the loaded graph, and the others from triples.
    The same command again goes on from the last checkpoint.
    Example: kg train verifier --sheet marked.xlsx
    """
    from kgservice.cli import display
    from kgservice.models.base import BaseModel
    from kgservice.models.bundle import CARD, own_folder
    from kgservice.progress import notice

    reads_texts = model in (Kind.EXPLAINER, Kind.VERIFIER)
    sources = {
        "train": (train, not reads_texts),
        "test": (test, not reads_texts and model is not Kind.KAGNET),
        "sheet": (sheet, reads_texts),
        "explagraphs": (explagraphs, reads_texts),
        "copa-sse": (copa_sse, reads_texts),
        "csqa": (csqa, model is Kind.KAGNET),
    }
    if misplaced := [name for name, (given, fits) in sources.items() if given and not fits]:
        raise InputError(f"--{misplaced[0]} is not for {model}. `kg train --help` says what each model learns from.")
    folder = (output or own_folder(model)).absolute()
    if folder.exists() and any(folder.iterdir()) and not (overwrite and (folder / CARD).exists()):
        raise InputError(f"{folder} is not empty. Choose another -o; --overwrite replaces a model, and nothing else.")

    def start(recipe: Recipe) -> Training:
        from kgservice.models.networks import torch_device
        from kgservice.training.train import Training

        usual = recipe.schedule
        schedule = replace(usual, epochs=epochs or usual.epochs, rate=rate or usual.rate, seed=seed)
        chosen = BaseModel(str(Path(base).resolve()) if Path(base).is_dir() else base) if base else recipe.base
        return Training(model, replace(recipe, base=chosen, schedule=schedule), folder, torch_device(device))

    if reads_texts:
        bundle, scores = _on_sheet(model, sheet, start) if sheet else _on_corpus(model, explagraphs, copa_sse, start)
    elif model is Kind.KAGNET:
        bundle, scores = _on_questions(train, csqa, start, device), []
    else:
        bundle, scores = _on_triples(model, train, test, start, device)
    in_use = " It is used from now on; remove that folder to go back." if folder == own_folder(model) else ""
    notice(f"Wrote {model} {bundle.version} to {folder}.{in_use}")
    if scores:
        (display.print_json if json else display.print_table)(scores)


def _on_corpus(kind: Kind, explagraphs: Path | None, copa_sse: Path | None, start: Start) -> tuple[Bundle, list[Row]]:
    from kgservice.loaders.datasets import read_dataset
    from kgservice.models.bundle import Bundle
    from kgservice.training.corpus import explained_pairs, marked_rounds, outside_pairs
    from kgservice.training.train import RECIPES

    outside = outside_pairs(
        read_dataset(DataSetName.EXPLAGRAPHS, explagraphs, training=True),
        read_dataset(DataSetName.COPA_SSE, copa_sse, training=True),
    )
    if kind is Kind.EXPLAINER:
        return start(RECIPES[kind]).on_explained(list(explained_pairs(outside))), []
    explainer = Bundle.find("explainer")
    return start(replace(RECIPES[kind], base=explainer.base)).in_rounds(marked_rounds(outside), explainer)


def _on_sheet(kind: Kind, sheet: Path, start: Start) -> tuple[Bundle, list[Row]]:
    from kgservice.models.bundle import Bundle
    from kgservice.training.corpus import Explained
    from kgservice.training.sheets import read_marked
    from kgservice.training.train import ADAPTATION, Recipe

    pairs, in_use = read_marked(sheet), Bundle.find(kind)
    training = start(Recipe(in_use.base, ADAPTATION, in_use.options))
    if kind is Kind.VERIFIER:
        return training.on_marked(pairs, in_use)
    return training.on_explained([Explained(pair.texts, pair.useful) for pair in pairs], in_use), []


def _on_questions(own: Path | None, csqa: Path | None, start: Start, device: str) -> Bundle:
    from kgservice.engine import Engine
    from kgservice.loaders.questions import InHouseSplit, own_split

    if own and csqa:
        raise InputError("Give your own questions with --train, or CommonsenseQA's folder with --csqa, but not both.")
    split = own_split(own) if own else InHouseSplit.read(csqa)

    from kgservice.training.train import RECIPES

    return start(RECIPES[Kind.KAGNET]).on_questions(Engine(device=device), split.train, split.dev)


def _on_triples(
    kind: Kind, train: Path | None, test: Path | None, start: Start, device: str
) -> tuple[Bundle, list[Row]]:
    from kgservice.evaluation.split import Split
    from kgservice.loaders.cn100k import fetch_cn100k, read_examples

    test = test or (None if train else fetch_cn100k("test"))
    train = train or fetch_cn100k("train100k")
    split = Split.read(test, train) if test else None
    examples = split.training if split else read_examples(train)

    from kgservice.training.train import RECIPES

    bundle = start(RECIPES[kind]).on_triples(examples)
    return bundle, _scores(kind, bundle, split, device) if split else []


def _scores(kind: Kind, bundle: Bundle, split: Split, device: str) -> list[Row]:
    """Score the model as it will be used: rounded, converted and in int8."""
    from kgservice.evaluation.comet import comet_rows, judge_rows
    from kgservice.evaluation.corec import corec_rows
    from kgservice.models.corec import Corec
    from kgservice.models.judge import Judge

    if kind is Kind.JUDGE:
        return judge_rows(Judge.load(bundle), split)
    return corec_rows(Corec(bundle, device), split, seed=0) if kind is Kind.COREC else comet_rows(bundle, split, device)
