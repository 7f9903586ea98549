"""`kg evaluate paper`: run every method on the paper's data, and give all its tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kgservice.engine import Engine
from kgservice.evaluation.comet import comet_report
from kgservice.evaluation.corec import corec_report
from kgservice.evaluation.links import links_report
from kgservice.evaluation.metrics import Metric
from kgservice.evaluation.path_statistics import statistics_report
from kgservice.evaluation.questions import Key
from kgservice.evaluation.report import Report, joined
from kgservice.evaluation.sheets import write_sheet
from kgservice.evaluation.similarity import similarity_report
from kgservice.evaluation.split import Split
from kgservice.evaluation.systems import read_systems
from kgservice.loaders.datasets import DataSet
from kgservice.loaders.pairs import PairFile
from kgservice.methods.options import MethodName, Options
from kgservice.progress import notice
from kgservice.records import SheetKind
from kgservice.runs.enrichment import Enrichment

# The paired tests are of the first against the others.
METHODS = (MethodName.CONNECT, MethodName.COREC, MethodName.COMET, MethodName.STATIC, MethodName.STATIC_REPLACED)
SHEET_PAIRS = 100


@dataclass(frozen=True)
class Reproduction:
    engine: Engine
    metrics: Sequence[Metric]
    folder: Path
    overwrite: bool
    device: str
    seed: int

    def report(self, split: Split, datasets: Sequence[DataSet]) -> Report:
        if self.engine.uses_graph:
            self.engine.method(MethodName.STATIC)  # With no facts this fails, and better now than in an hour.
        reports = [
            corec_report(self.engine.models.bundle("corec"), split, self.device, self.seed),
            comet_report(self.engine.models.bundle("comet"), split, self.device, self.seed),
        ]
        for dataset in datasets:
            for report in self._reports(dataset):
                tables = [replace(table, name=f"{dataset.name}_{table.name}") for table in report.tables]
                reports.append(replace(report, tables=tables))
        return joined("CO-NNECT, reproduced", reports, self.seed)

    def _reports(self, dataset: DataSet) -> Iterator[Report]:
        methods = [method for method in METHODS if self.engine.uses_graph or not method.is_static]
        systems = read_systems([self._results(dataset, method) for method in methods])
        sheet = self.folder / f"{dataset.name}.sheet.xlsx"
        if sheet.exists() or Key.beside(sheet).exists():  # Someone may be marking it.
            notice(f"{sheet} and its key are from an earlier run, and stay. Remove both to draw them again.")
        else:
            write_sheet(systems[1:], SheetKind.PAPER, SHEET_PAIRS, sheet, self.seed)
        yield replace(statistics_report(systems, dataset.name, self.seed), examples=[])
        yield similarity_report(systems, dataset, self.engine, self.metrics, self.seed)
        if any(gold.triples for gold in dataset.golds):
            yield replace(links_report(systems, dataset, self.seed), examples=[])

    def _results(self, dataset: DataSet, method: MethodName) -> Path:
        notice(f"Running {method} on {dataset.name.label}.")
        output = self.folder / f"{dataset.name}.{method}.jsonl"
        options = Options(method, top=None)
        Enrichment(self.engine, PairFile(dataset.path), options, output, self.overwrite, save=False).run(lambda _: None)
        return output
