"""Blind sheets for marking by eye. Nothing on them tells which method gave a row."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from kgservice.errors import InputError
from kgservice.evaluation.questions import MARK, NOT_ASKED, OF_DETOURS, OF_EVERY_PATH, QUESTIONS, Entry, Key, Question
from kgservice.evaluation.systems import System, shared_rows, texts_key, triples_of
from kgservice.files import check_target, digest, replacing
from kgservice.records import Result, SheetKind, Triple
from kgservice.spreadsheets import csv_writer, write_workbook

RUBRIC_EDGES = 3
DETOURS = 10  # For each method that has them, as in the paper.
WIDTHS = {"id": 13, "item": 6, "text_a": 45, "text_b": 45, "path": 45}
DELIMITERS = {".csv": ",", ".tsv": "\t"}

Answers = dict[str, Result]  # One pair's rows, by system.
Triples = tuple[Triple, ...]
Choice = tuple[tuple[str, str], dict[str, Triples]]  # Two concepts, and each system's best path between them.


@dataclass
class Line:
    shown: list[str]
    asked: Sequence[Question]
    systems: list[str] = field(default_factory=list)


def check_sheet(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in {*DELIMITERS, ".xlsx"}:
        raise InputError(f"A sheet is written as .xlsx, .csv or .tsv, and {path} is none of these.")
    for target in (path, Key.beside(path)):
        check_target(target, overwrite=overwrite)


def write_sheet(systems: Sequence[System], kind: SheetKind, pairs: int, path: Path, seed: int) -> Key:
    """Draw pairs, and write their rows to `path`, and the key beside it."""
    random = Random(seed)
    names = [system.name for system in systems]
    distinct = {texts_key(rows[0]): dict(zip(names, rows, strict=True)) for rows in shared_rows(systems)}
    shuffled = random.sample(list(distinct.values()), len(distinct))
    if kind is SheetKind.RUBRIC:
        columns, items = ["head", "relation", "tail"], [*map(_edge_lines, shuffled[:pairs])]
    else:
        columns, items = ["concept_a", "concept_b", "path"], [*_path_items(shuffled, pairs, random)]
    if not any(items):
        raise InputError("None of the drawn pairs has a path, so there is nothing to mark.")
    rows: list[list[object]] = [["id", "item", "text_a", "text_b", *columns, *(q.column for q in QUESTIONS[kind])]]
    entries = {}
    for item, lines in enumerate(items, 1):
        for line in random.sample(lines, len(lines)):
            name = f"r{digest(item, line.shown, length=10)}"  # So that another sheet's key fits no row.
            entries[name] = Entry(item, line.systems, [question.name for question in line.asked])
            rows.append([name, item, *line.shown, *("" if q in line.asked else NOT_ASKED for q in QUESTIONS[kind])])
    key = Key(kind, {system.name: system.method for system in systems}, min(pairs, len(shuffled)), entries)
    with replacing(path) as draft, replacing(Key.beside(path)) as key_draft:
        key.write(key_draft)
        if delimiter := DELIMITERS.get(path.suffix.lower()):
            with draft.open("w", newline="", encoding="utf-8-sig") as file:
                csv_writer(file, delimiter)(rows)
        else:
            write_workbook(draft, rows, [WIDTHS.get(str(name), 24) for name in rows[0]])
    return key


def _edge_lines(answers: Answers) -> list[Line]:
    lines: dict[Triple, Line] = {}
    for system, result in answers.items():
        for triple in triples_of(result)[:RUBRIC_EDGES]:
            lines.setdefault(triple, Line([*_texts(answers), *triple], [MARK])).systems.append(system)
    return list(lines.values())


def _path_items(shuffled: Sequence[Answers], pairs: int, random: Random) -> Iterator[list[Line]]:
    """For each pair, two concepts that the most methods link. Further pairs serve only the fourth question."""
    detours: Counter[str] = Counter()
    for number, answers in enumerate(shuffled):
        choices = _choices(answers)
        if number < pairs:
            most = max((len(paths) for _, paths in choices), default=0)
            options, asked = [choice for choice in choices if len(choice[1]) == most], list(OF_EVERY_PATH)
        else:
            options, asked = [c for c in choices if any(detours[system] < DETOURS for system in _detours(c[1]))], []
        if options:
            concepts, paths = random.choice(options)
            longer = _detours(paths)
            detours.update(longer)
            lines: dict[Triples, Line] = {}
            for system, triples in paths.items():
                shown = [*_texts(answers), *concepts, "; ".join(map(" ".join, triples))]
                lines.setdefault(
                    triples, Line(shown, [*asked, *OF_DETOURS] if system in longer else asked)
                ).systems.append(system)
            yield list(lines.values())
        elif number < pairs:
            yield []


def _choices(answers: Answers) -> list[Choice]:
    best: dict[tuple[str, str], dict[str, Triples]] = defaultdict(dict)
    for system, result in answers.items():
        for path in result.paths:
            best[path.source, path.target].setdefault(system, tuple(path.triples))
    return list(best.items())


def _detours(paths: dict[str, Triples]) -> list[str]:
    has_direct = any(len(triples) == 1 for triples in paths.values())
    return [system for system, triples in paths.items() if has_direct and len(triples) > 1]


def _texts(answers: Answers) -> tuple[str, str]:
    first = next(iter(answers.values()))
    return first.text_a, first.text_b
