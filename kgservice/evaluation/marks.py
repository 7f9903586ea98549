"""Filled sheets: each method's shares, and how far the markers agree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean

from sklearn.metrics import accuracy_score, cohen_kappa_score

from kgservice.errors import InputError
from kgservice.evaluation import published
from kgservice.evaluation.questions import MARK, QUESTIONS, RELEVANCE, Key, Question
from kgservice.evaluation.report import Report, Row, Table, percent
from kgservice.evaluation.uncertainty import Resampling, Sample
from kgservice.loaders.source import Source
from kgservice.loaders.tables import Layout, read_table
from kgservice.progress import notice
from kgservice.records import DataSetName, Mark, SheetKind
from kgservice.spreadsheets import typed_word

Marks = dict[tuple[str, str], int]  # One marker's, by the id of a row and the name of a question.


def marks_report(sheets: Sequence[Path], key_file: Path, beside: DataSetName | None, seed: int) -> Report:
    key = Key.read(key_file)
    marked = {path: read_marks(path, key) for path in sheets}
    tally = Tally(key, list(marked.values()))
    tables = _rubric_tables(tally, seed) if key.kind is SheetKind.RUBRIC else [_paper_table(tally, beside, seed)]
    note = f"The paper's markers agreed at {published.KAPPA}." if key.kind is SheetKind.PAPER else ""
    tables.append(Table("agreement", "Agreement, and Cohen's kappa", [*_agreement(marked, key)], note))
    return Report("Marked paths", tables, [*marked, key_file], seed)


def read_marks(path: Path, key: Key) -> Marks:
    questions = QUESTIONS[key.kind]
    layout = Layout(
        required={"id": ["id"], **{question.name: [question.column, question.name] for question in questions}},
        optional={"item": ["item"]},
        hint="Keep the header that `kg evaluate sheet` wrote.",
    )
    marks: Marks = {}
    for place, fields, _, problem in read_table(Source(path), layout):
        if problem:
            raise InputError(f"{place}: {problem}.")
        name = fields["id"].lower()
        if name not in key.entries:
            way_out = "Remove rows that were added." if marks else "Name this sheet's own key with --key."
            raise InputError(f"{place}: the key has no row {fields['id']!r}. {way_out}")
        if fields.get("item", "").partition(".")[0] not in ("", str(key.entries[name].item)):
            raise InputError(f"{place}: the id {name} is of another item. Were the rows sorted without their ids?")
        for question in questions:
            if question.name in key.entries[name].asked and fields[question.name]:
                mark = read_answer(fields[question.name], question, place)
                if marks.setdefault((name, question.name), mark) != mark:
                    raise InputError(f"{place}: row {name} has two marks. Give each marker a copy of the sheet.")
    if not marks:
        raise InputError(f"{path} has no mark. Fill in its last column{'s' * (len(questions) > 1)}.")
    if empty := sum(len(entry.asked) for entry in key.entries.values()) - len(marks):
        notice(f"{path.name} leaves {empty:,} of {empty + len(marks):,} cells unmarked.")
    return marks


def read_answer(cell: str, question: Question, place: str) -> int:
    if (word := typed_word(cell)) not in question.answers:
        raise InputError(f"{place}: {cell!r} is no answer to {question.column}.")
    return question.answers[word]


class Tally:
    """Where several have marked a cell, each counts for an equal part of it."""

    def __init__(self, key: Key, markers: Sequence[Marks]) -> None:
        self.key = key
        self._markers = markers
        self._marks: dict[tuple[str, str], list[int]] = defaultdict(list)
        for marks in markers:
            for cell, mark in marks.items():
                self._marks[cell].append(mark)
        self._rows: dict[tuple[str, int], list[str]] = defaultdict(list)
        for name, entry in key.entries.items():
            for system in entry.systems:
                self._rows[system, entry.item].append(name)

    def share(self, system: str, question: str, mark: int) -> Sample:
        """The percentage of a system's marked rows that have this mark."""
        items = sorted({*self.drawn, *(entry.item for entry in self.key.entries.values())})
        parts = {item: self._parts(system, item, question, mark) for item in items}
        return {item: (100 * sum(some), len(some)) for item, some in parts.items()}

    def explained(self, system: str) -> Sample:
        """The percentage of pairs with a useful edge. A marker counts for the pairs whose rows they have all marked."""
        rows: dict[int, list[str]] = defaultdict(list)
        for name, entry in self.key.entries.items():
            rows[entry.item].append(name)
        verdicts = {
            item: [
                any(marks[name, MARK.name] == Mark.USEFUL for name in self._rows[system, item])
                for marks in self._markers
                if all((name, MARK.name) in marks for name in names)
            ]
            for item, names in rows.items()
        }
        finished = {item: (100 * fmean(some), 1.0) for item, some in verdicts.items() if some}
        # Pairs with no rows at all would else outweigh the others in a sheet that is half done.
        return finished | {item: (0, len(finished) / len(rows)) for item in self.drawn if item not in rows}

    def rows(self, system: str) -> list[int]:
        """How many rows a system has for each drawn pair."""
        return [len(self._rows[system, item]) for item in self.drawn]

    @property
    def drawn(self) -> range:
        return range(1, self.key.items + 1)

    def _parts(self, system: str, item: int, question: str, mark: int) -> list[float]:
        given = (self._marks.get((name, question)) for name in self._rows[system, item])
        return [marks.count(mark) / len(marks) for marks in given if marks]


def _rubric_tables(tally: Tally, seed: int) -> list[Table]:
    systems = tally.key.methods
    samples = {
        "useful": {system: tally.share(system, MARK.name, Mark.USEFUL) for system in systems},
        "false": {system: tally.share(system, MARK.name, Mark.FALSE) for system in systems},
        "explained": {system: tally.explained(system) for system in systems},
    }
    rows: list[Row] = [
        {
            "method": system,
            "pairs": _size(samples["explained"][system]),
            "edges": _size(samples["useful"][system]),
            "edges_per_pair": round(fmean(tally.rows(system)), 2),
            **{measure: Resampling(seed).estimate(by_system[system]) for measure, by_system in samples.items()},
        }
        for system in systems
    ]
    note = "Useful and false are percentages of edges. A pair is explained if it has a useful edge."
    return [
        Table("rubric", "The first three edges of each pair", rows, note, plotted=tuple(samples)),
        Table("rubric_tests", "Paired tests", Resampling(seed).against_first(samples)),
    ]


def _paper_table(tally: Tally, beside: DataSetName | None, seed: int) -> Table:
    measures = {f"relevance {mark:+}".replace("+0", "0"): (RELEVANCE.name, mark) for mark in range(2, -3, -1)}
    measures |= {question.name: (question.name, 1) for question in QUESTIONS[SheetKind.PAPER][1:]}
    systems = tally.key.methods
    samples: dict[tuple[str, str], Sample] = {
        ("linked", system): {item: (100 * count, 1) for item, count in enumerate(tally.rows(system))}
        for system in systems
    }
    samples |= {(name, system): tally.share(system, *asked) for name, asked in measures.items() for system in systems}
    rows: list[Row] = [
        {
            "measure": measure,
            "method": system,
            "of": count,
            "percent": Resampling(seed).estimate(sample),
            "paper": published.MARKS.get(beside or "", {}).get(measure, {}).get(systems[system]),
        }
        for (measure, system), sample in samples.items()
        if (count := _size(sample))
    ]
    note = (
        "The concepts are those that most of this sheet's methods link, so each figure depends on the others present."
    )
    return Table("questions", "The paper's four questions (table 2)", rows, note, plotted=("percent", "paper"))


def _size(sample: Sample) -> int:
    return round(sum(whole for _, whole in sample.values()))


def _agreement(marked: dict[Path, Marks], key: Key) -> Iterator[Row]:
    for (one, first), (other, second) in combinations(marked.items(), 2):
        for question in QUESTIONS[key.kind]:
            if cells := [cell for cell in first if cell in second and cell[1] == question.name]:
                ones, others = [first[cell] for cell in cells], [second[cell] for cell in cells]
                yield {
                    "sheets": f"{one}, {other}",
                    "question": question.name,
                    "rows": len(cells),
                    "agreed": percent(accuracy_score(ones, others)),
                    # It is undefined where both gave one mark throughout.
                    "kappa": round(cohen_kappa_score(ones, others), 4) if len({*ones, *others}) > 1 else None,
                }
