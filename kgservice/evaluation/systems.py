"""Results files, as the systems that are compared."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from kgservice.errors import InputError
from kgservice.evaluation.report import Example
from kgservice.loaders.datasets import DataSet
from kgservice.loaders.results import read_results
from kgservice.loaders.source import Skipped, Source
from kgservice.methods.options import Options
from kgservice.progress import notice
from kgservice.records import Pair, Result, Triple

EXAMPLES = 4
EDGES_SHOWN = 4


@dataclass(frozen=True, eq=False)
class System:
    name: str
    path: Path
    results: list[Result]

    @property
    def method(self) -> str:
        return self.results[0].run.method

    def remark_on_cap(self) -> None:
        counts = [len(result.paths) for result in self.results]
        if max(counts) == Options.top and counts.count(max(counts)) > len(counts) / 4:
            notice(
                f"{self.path.name} seems to hold only each pair's first paths. The paper's figures are for `--top all`."
            )

    def rows_for(self, pairs: Iterable[Pair | Result]) -> list[Result | None]:
        """Rows are matched by their texts, since each tool numbers them in its own way. Repeats go in order."""
        rows = defaultdict(list)
        for result in self.results:
            rows[texts_key(result)].append(result)
        matches = (rows[texts_key(pair)] for pair in pairs)
        return [found.pop(0) if len(found) > 1 else next(iter(found), None) for found in matches]

    def rows_in(self, dataset: DataSet) -> list[Result | None]:
        rows = self.rows_for(gold.pair for gold in dataset.golds)
        if not any(rows):
            raise InputError(
                f"No row of {self.path} has the texts of a pair in {dataset.path}. "
                "`kg evaluate pairs` prints a data set's pairs, as input for a method."
            )
        if missing := rows.count(None):
            notice(f"{self.path.name} has no row for {missing:,} of the {len(rows):,} pairs of {dataset.name.label}.")
        if unused := len(self.results) - len({id(row) for row in rows if row}):
            notice(f"{unused:,} rows of {self.path.name} are repeats, or no pairs of that set, and are not used.")
        return rows


def read_systems(paths: Sequence[Path]) -> list[System]:
    """Each is named after its method, or after its file where that would not tell them apart."""
    systems = [System(str(path), path, _read(path)) for path in dict.fromkeys(paths)]
    for names in ([system.method for system in systems], [system.path.stem for system in systems]):
        if "unknown" not in names and max(Counter(names).values()) == 1:
            return [replace(system, name=name) for system, name in zip(systems, names, strict=True)]
    return systems


def _read(path: Path) -> list[Result]:
    results = []
    for row in read_results(Source(path), triples_only=True):
        if isinstance(row, Skipped):
            raise InputError(f"{row.place}: {row.reason}. Mend or remove that row: a score must not leave one out.")
        results.append(row)
    if not results:
        raise InputError(f"{path} is empty.")
    if len(methods := sorted({result.run.method for result in results})) > 1:
        raise InputError(f"{path} mixes the methods {', '.join(methods)}. Give each its own file.")
    return results


def shared_rows(systems: Sequence[System]) -> list[tuple[Result, ...]]:
    """For each usable pair that all systems have, each one's row."""
    columns = [system.rows_for(systems[0].results) for system in systems]
    usable = (tuple(row for row in rows if row and not row.error) for rows in zip(*columns, strict=True))
    shared = [rows for rows in usable if len(rows) == len(systems)]
    if not shared:
        raise InputError("No usable pair of texts is in every file. Run each method on the same input.")
    if len(shared) < (most := max(len(system.results) for system in systems)):
        notice(f"{len(shared):,} of {most:,} rows are usable and in every file. The others are left out.")
    return shared


def texts_key(pair: Pair | Result) -> tuple[str, ...]:
    return tuple("".join(filter(str.isalnum, text.casefold())) for text in (pair.text_a, pair.text_b))


def triples_of(result: Result | None) -> list[Triple]:
    """The distinct edges of all paths, best first."""
    return list(dict.fromkeys(triple for path in (result.paths if result else ()) for triple in path.triples))


def examples(systems: Sequence[System], seed: int, dataset: DataSet | None = None) -> list[Example]:
    """Drawn at random, so that they do not flatter."""
    drawn = Random(seed).sample(systems[0].results, min(EXAMPLES, len(systems[0].results)))
    golds = {texts_key(gold.pair): gold for gold in (dataset.golds if dataset else ())}
    shown = []
    for row, *rows in zip(drawn, *(system.rows_for(drawn) for system in systems), strict=True):
        answers = {
            system.name: [*map(" ".join, triples_of(its_row)[:EDGES_SHOWN])]
            for system, its_row in zip(systems, rows, strict=True)
        }
        if gold := golds.get(texts_key(row)):
            answers["what people wrote"] = [*gold.sentences] or [*map(" ".join, gold.triples)]
        shown.append(Example(row.text_a, row.text_b, answers))
    return shown
