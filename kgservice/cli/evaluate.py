"""`kg evaluate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgservice.cli.options import Csqa, Device, DeviceOption, NoGraph, Overwrite
from kgservice.errors import InputError
from kgservice.records import DataSetName, SheetKind

if TYPE_CHECKING:
    from collections.abc import Callable

    from kgservice.evaluation.report import Report
    from kgservice.loaders.datasets import DataSet

Results = Annotated[list[Path], typer.Argument(help="Results files in JSON Lines, one for each method.")]
Test = Annotated[Path | None, typer.Option(help="Triples to score on. [default: download CN-100k]")]
Train = Annotated[Path | None, typer.Option(help="The training triples, for near-repeats and novelty.")]
Model = Annotated[Path | None, typer.Option(help="A folder from `kg train -o`. [default: the model in use]")]
Ikat = Annotated[Path | None, typer.Option(help="IKAT's folder.")]
Arc = Annotated[Path | None, typer.Option(help="A file of ARC.")]
ExplaGraphs = Annotated[Path | None, typer.Option(help="A file of ExplaGraphs.")]
CopaSse = Annotated[Path | None, typer.Option(help="A file of COPA-SSE.")]
Download = Annotated[DataSetName | None, typer.Option(help="Fetch this data set from its official location.")]
Beside = Annotated[DataSetName | None, typer.Option(metavar="ikat|arc", help="Show the paper's figures for this set.")]
NoBertScore = Annotated[bool, typer.Option("--no-bertscore", help="Give the cosine only, which takes seconds.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For all that is drawn at random.")]
Html = Annotated[Path | None, typer.Option(help="Also write a report with plots and examples to this file.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, with all tables, versions and the seed.")]
Details = Annotated[bool, typer.Option("--details", help="Also print the long tables.")]

app = typer.Typer(no_args_is_help=True, help="Reproduce the CO-NNECT paper's tables, and score any method alike.")


@app.command()
def paper(
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for results, sheets and the report.")],
    ikat: Ikat = None,
    arc: Arc = None,
    test: Test = None,
    train: Train = None,
    no_bertscore: NoBertScore = False,
    no_graph: NoGraph = False,
    overwrite: Overwrite = False,
    seed: Seed = 0,
    device: DeviceOption = Device.AUTO,
    json: Json = False,
) -> None:
    """Run every method on IKAT and ARC, and give every table. Data that is not named is downloaded.

    It takes about an hour on two cores; the same command again goes on where it stopped.
    Example: kg evaluate paper -o paper
    """
    from kgservice.engine import Engine
    from kgservice.evaluation.metrics import choose_metrics
    from kgservice.evaluation.reproduction import Reproduction
    from kgservice.evaluation.split import Split
    from kgservice.loaders.datasets import read_dataset
    from kgservice.progress import notice
    from kgservice.records import to_json

    def evaluate() -> Report:
        metrics = choose_metrics(engine, device, bertscore=not no_bertscore)
        report = Reproduction(engine, metrics, output, overwrite, device, seed).report(split, datasets)
        (output / "report.json").write_text(f"{to_json(report.record())}\n", encoding="utf-8")
        return report

    split = Split.read(test, train)
    datasets = [read_dataset(DataSetName.IKAT, ikat), read_dataset(DataSetName.ARC, arc)]
    engine = Engine(graph=not no_graph, device=device)
    output.mkdir(parents=True, exist_ok=True)
    _show(evaluate, output / "report.html", json)
    notice(f"For table 2, have the sheets in {output} filled in, and run `kg evaluate marks SHEET --beside ikat`.")


@app.command()
def corec(
    test: Test = None,
    train: Train = None,
    model: Model = None,
    seed: Seed = 0,
    device: DeviceOption = Device.AUTO,
    details: Details = False,
    html: Html = None,
    json: Json = False,
) -> None:
    """COREC-LM's precision, recall and F1, on CN-13 and CN-100k, with and without RANDOM."""
    from kgservice.evaluation.corec import corec_report
    from kgservice.evaluation.split import Split
    from kgservice.models.bundle import Bundle

    _show(lambda: corec_report(Bundle.find("corec", model), Split.read(test, train), device, seed), html, json, details)


@app.command()
def kagnet(
    csqa: Csqa = None,
    test: Annotated[
        bool, typer.Option("--test", help="Score the test part. Choose nothing by it. [default: dev]")
    ] = False,
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Also train seven graph modules, and score them.")
    ] = False,
    model: Model = None,
    seed: Seed = 0,
    device: DeviceOption = Device.AUTO,
    html: Html = None,
    json: Json = False,
) -> None:
    """KagNet on CommonsenseQA's in-house split: what the graph adds, and whether its explanations are faithful."""
    from kgservice.engine import Engine
    from kgservice.evaluation.kagnet import KagNetEvaluation
    from kgservice.loaders.questions import InHouseSplit
    from kgservice.models.bundle import Bundle

    bundle, part = Bundle.find("kagnet", model), "test" if test else "dev"
    evaluation = KagNetEvaluation(Engine(device=device), bundle, InHouseSplit.read(csqa), part, seed)
    _show(lambda: evaluation.report(ablations=ablations), html, json)


@app.command()
def comet(
    test: Test = None,
    train: Train = None,
    model: Model = None,
    device: DeviceOption = Device.AUTO,
    html: Html = None,
    json: Json = False,
) -> None:
    """COMET's hits@1 and hits@10, its novelty, and its accuracy by a Bilinear AVG judge."""
    from kgservice.evaluation.comet import comet_report
    from kgservice.evaluation.split import Split
    from kgservice.models.bundle import Bundle

    _show(lambda: comet_report(Bundle.find("comet", model), Split.read(test, train), device, seed=0), html, json)


@app.command()
def statistics(
    results: Results,
    beside: Beside = None,
    seed: Seed = 0,
    details: Details = False,
    html: Html = None,
    json: Json = False,
) -> None:
    """Linked concept pairs, hops, and shares of relations (tables 1 and 4)."""
    from kgservice.evaluation.path_statistics import statistics_report
    from kgservice.evaluation.systems import read_systems

    _show(lambda: statistics_report(read_systems(results), beside, seed), html, json, details)


@app.command()
def paths(
    results: Results,
    ikat: Ikat = None,
    arc: Arc = None,
    download: Download = None,
    no_bertscore: NoBertScore = False,
    no_graph: NoGraph = False,
    seed: Seed = 0,
    device: DeviceOption = Device.AUTO,
    details: Details = False,
    html: Html = None,
    json: Json = False,
) -> None:
    """The similarity of paths to gold knowledge (table 3), with controls and paired tests.

    The paper scores all paths, as `kg enrich --top all` gives them.
    Example: kg evaluate paths out.jsonl --download ikat
    """
    from kgservice.engine import Engine
    from kgservice.evaluation.metrics import choose_metrics
    from kgservice.evaluation.similarity import similarity_report
    from kgservice.evaluation.systems import read_systems

    def evaluate() -> Report:
        dataset, systems = _dataset(download, ikat=ikat, arc=arc), read_systems(results)
        engine = Engine(graph=not no_graph, device=device)
        return similarity_report(
            systems, dataset, engine, choose_metrics(engine, device, bertscore=not no_bertscore), seed
        )

    _show(evaluate, html, json, details)


@app.command()
def links(
    results: Results,
    ikat: Ikat = None,
    explagraphs: ExplaGraphs = None,
    copa_sse: CopaSse = None,
    download: Download = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Leave out pairs with no row, which else count as 0.")
    ] = False,
    seed: Seed = 0,
    html: Html = None,
    json: Json = False,
) -> None:
    """Overlap with the triples that people wrote: link F1 and typed F1."""
    from kgservice.evaluation.links import links_report
    from kgservice.evaluation.systems import read_systems

    dataset = _dataset(download, ikat=ikat, explagraphs=explagraphs, copa_sse=copa_sse)
    _show(lambda: links_report(read_systems(results), dataset, seed, sample=sample), html, json)


@app.command()
def compare(
    results: Results,
    label: Annotated[str | None, typer.Option(help="A column of the input, to predict with and without paths.")] = None,
    seed: Seed = 0,
    device: DeviceOption = Device.AUTO,
    html: Html = None,
    json: Json = False,
) -> None:
    """Compare methods on your own data, by coverage and by a linear probe of a label."""
    from kgservice.evaluation.probe import comparison_report
    from kgservice.evaluation.systems import read_systems

    _show(lambda: comparison_report(read_systems(results), label, device, seed), html, json)


@app.command()
def sheet(
    results: Results,
    output: Annotated[Path, typer.Option("--output", "-o", help="An .xlsx, .csv or .tsv file.")],
    questions: Annotated[
        SheetKind, typer.Option(help="Useful, true or false; or the paper's four.")
    ] = SheetKind.RUBRIC,
    pairs: Annotated[int, typer.Option(min=1, help="How many pairs of texts to draw.")] = 100,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Write a blind, shuffled sheet for people to mark, and its key."""
    from kgservice.evaluation.questions import Key
    from kgservice.evaluation.sheets import check_sheet, write_sheet
    from kgservice.evaluation.systems import read_systems
    from kgservice.progress import notice

    check_sheet(output, overwrite=overwrite)
    key = write_sheet(read_systems(results), questions, pairs, output, seed)
    notice(
        f"Wrote {len(key.entries):,} rows for {key.items:,} pairs to {output}. Give each marker a copy, and keep "
        f"{Key.beside(output)} from them. Then run `kg evaluate marks` on the copies."
    )


@app.command()
def marks(
    sheets: Annotated[list[Path], typer.Argument(help="Filled copies of one sheet, one for each marker.")],
    key: Annotated[Path | None, typer.Option(help="The sheet's key. [default: FIRST_SHEET.key.json]")] = None,
    beside: Beside = None,
    seed: Seed = 0,
    html: Html = None,
    json: Json = False,
) -> None:
    """Each method's shares on filled sheets (table 2), and Cohen's kappa between markers."""
    from kgservice.evaluation.marks import marks_report
    from kgservice.evaluation.questions import Key

    _show(lambda: marks_report(sheets, key or Key.beside(sheets[0]), beside, seed), html, json)


@app.command()
def pairs(
    ikat: Ikat = None,
    arc: Arc = None,
    explagraphs: ExplaGraphs = None,
    copa_sse: CopaSse = None,
    download: Download = None,
) -> None:
    """Print a data set's pairs as JSON Lines, for `kg enrich` or a system of your own."""
    from kgservice.cli.display import print_json

    dataset = _dataset(download, ikat=ikat, arc=arc, explagraphs=explagraphs, copa_sse=copa_sse)
    print_json({"id": pair.id, "text_a": pair.text_a, "text_b": pair.text_b} for pair, _, _ in dataset.golds)


def _dataset(download: DataSetName | None, **paths: Path | None) -> DataSet:
    from kgservice.loaders.datasets import read_dataset

    offered = {DataSetName[option.upper()]: path for option, path in paths.items()}
    named = [(name, path) for name, path in offered.items() if path] + ([(download, None)] if download else [])
    if len(named) != 1 or named[0][0] not in offered:
        options = ", ".join(f"--{name} PATH" for name in offered)
        raise InputError(f"Name one data set: {options}, or --download {'|'.join(offered)}.")
    return read_dataset(*named[0])


def _show(evaluate: Callable[[], Report], html: Path | None, json: bool, details: bool = False) -> None:
    from kgservice.cli import display
    from kgservice.evaluation.page import check_page, write_page
    from kgservice.progress import notice

    if html:
        check_page(html)
    report = evaluate()
    if html:
        write_page(report, html)
    if json:
        display.print_json([report.record()])
    else:
        display.print_tables(report.tables, details=details)
    if html:
        notice(f"Wrote {html}.")
