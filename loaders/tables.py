"""CSV, TSV, JSON Lines, xlsx and Parquet files, all as rows of named cells."""

import datetime
import json
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from kgservice.errors import InputError
from kgservice.loaders.delimited import BROKEN_ROW, DELIMITERS, split_rows
from kgservice.loaders.source import MAX_LINE_LENGTH, Source
from kgservice.spreadsheets import MAX_SHEET_ROWS

HEADER_SEARCH_ROWS = 30
MAX_UNPACKED = 2 << 30  # Of a workbook, or of one group of Parquet rows.
MAX_PACKING = 100  # Real tables pack to a tenth or so.
ALWAYS_UNPACKED = 50 << 20
PARQUET_BATCH_BYTES = 256 << 20
SPREADSHEET_ERRORS = frozenset({"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!"})

Cells = Sequence[Any]
Grid = Iterable[tuple[int, Cells | None]]


class Row(NamedTuple):
    place: str
    fields: dict[str, str]  # The columns that were asked for, as text.
    others: dict[str, Any]
    problem: str | None = None


@dataclass(frozen=True)
class Layout:
    """The columns to look for: each field with the names that it may have, preferred first."""

    required: Mapping[str, Sequence[str]]
    optional: Mapping[str, Sequence[str]] = field(default_factory=dict)
    hint: str = ""
    headerless: bool = False  # Whether a file without a header has its fields in this order.
    structured: frozenset[str] = frozenset()  # Fields that may hold an object, which then goes to `others`.

    def locate(self, header: Cells) -> dict[str, int] | None:
        """Return each field's position, if this is a header with all required ones."""
        written = [as_text(cell) for cell in header]
        keys = [_key(name) for name in written]
        positions = {}
        for name, aliases in {**self.optional, **self.required}.items():
            for alias in aliases:
                found = _positions(written, alias) or _positions(keys, _key(alias))
                if len(found) > 1 and name in self.required:
                    raise InputError(f"Two columns are named {alias!r}. Rename one of them.")
                if found:
                    positions[name] = found[0]
                    break
        for name in self.optional.keys() - self.required.keys():  # A column serves one field, and a required one first.
            if list(positions.values()).count(positions.get(name, -1)) > 1:
                del positions[name]
        return positions if positions.keys() >= self.required.keys() else None

    def mismatch(self, place: str, cells: Cells) -> str:
        wanted = ", ".join(aliases[0] for aliases in self.required.values())
        found = ", ".join(repr(as_text(cell)[:40]) for cell in cells[:12])
        return f"{place}: expected the columns {wanted}, but found {found or 'nothing'}. {self.hint}".strip()


def read_table(source: Source, layout: Layout) -> Iterator[Row]:
    """Yield the rows below the header. Titles above it and empty rows are passed over."""
    match source.suffix:
        case ".jsonl" | ".ndjson" | ".json":
            return (_json_list_rows if source.starts_with("[") else _json_rows)(source, layout)
        case ".parquet":
            return _grid_rows(source, _parquet_grid(source), layout)
        case ".xlsx" | ".xlsm":
            return _grid_rows(source, _workbook_grid(source, layout), layout)
        case ".xls" | ".ods" | ".numbers":
            raise InputError(f"{source.path}: cannot read {source.suffix} files. Save it as .xlsx or .csv.")
    return _grid_rows(source, split_rows(source.lines(), _delimiter(source, layout)), layout)


def as_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)  # Spreadsheets and data frames keep the id 7 as 7.0.
    return "" if cell is None else str(cell).strip()


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower() or name


def _positions(names: list[str], name: str) -> list[int]:
    return [position for position, other in enumerate(names) if other == name]


def _delimiter(source: Source, layout: Layout) -> str:
    """Choose the delimiter that reveals a header, or else the one that gives most rows enough cells."""
    start = list(islice(source.lines(), HEADER_SEARCH_ROWS))

    def fit(delimiter: str) -> tuple[bool, int]:
        rows = [cells for _, cells in split_rows(start, delimiter) if cells]
        return any(map(layout.locate, rows)), sum(len(cells) >= len(layout.required) for cells in rows)

    return max(DELIMITERS, key=fit)


def _grid_rows(source: Source, grid: Grid, layout: Layout) -> Iterator[Row]:
    rows = ((line, cells) for line, cells in grid if cells is None or any(map(as_text, cells)))
    start = list(islice(rows, HEADER_SEARCH_ROWS))
    header, positions, first = _find_header(source, start, layout)
    names = _distinct_names(header)
    for line, cells in chain(start[first:], rows):
        place = source.place(line)
        if cells is None:
            yield Row(place, {}, {}, BROKEN_ROW)
        elif any(map(as_text, cells[len(header) :])):
            problem = f"{len(cells)} cells for {len(header)} columns; quote texts that hold the separator"
            yield Row(place, {}, {}, problem)
        elif cells != header:  # Files that were joined repeat their header.
            yield _row(place, names, [*cells, *[None] * (len(header) - len(cells))], positions, layout)


def _find_header(
    source: Source, start: list[tuple[int, Cells | None]], layout: Layout
) -> tuple[Cells, dict[str, int], int]:
    """Return the header, the fields' positions in it, and the index of the first row of data."""
    if not start:
        raise InputError(f"{source.path} is empty.")
    for index, (_, cells) in enumerate(start):
        if cells and (positions := layout.locate(cells)):
            return cells, positions, index + 1
    line, widest = max(start, key=lambda row: len(row[1] or ()))
    if layout.headerless and len(widest or ()) >= len(layout.required):
        fields = [*layout.required, *layout.optional]
        return fields, {name: position for position, name in enumerate(fields)}, 0
    raise InputError(layout.mismatch(source.place(line), widest or ()))


def _distinct_names(header: Cells) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(map(as_text, header), 1):
        names.append(f"{name}_{number}" if name and name in names else name)
    return names


def _row(place: str, names: Sequence[str], cells: Cells, positions: dict[str, int], layout: Layout) -> Row:
    positions = {
        name: position
        for name, position in positions.items()
        if not (name in layout.structured and isinstance(cells[position], dict))
    }
    others = {
        name or f"column_{position + 1}": cell
        for position, (name, cell) in enumerate(zip(names, cells, strict=False))
        if position not in positions.values() and (name or as_text(cell))
    }
    if nested := [names[position] for position in positions.values() if isinstance(cells[position], list | dict)]:
        return Row(place, {}, others, f"{nested[0]} is not a text")
    fields = {name: as_text(cells[position]) for name, position in positions.items()}
    return Row(place, fields, others, lost_text({name: fields.get(name, "") for name in layout.required}))


def lost_text(cells: Mapping[str, str]) -> str | None:
    """A spreadsheet takes a text that starts with = or - for a formula, and saves only the failure."""
    lost = next((name for name, text in cells.items() if text in SPREADSHEET_ERRORS), None)
    return lost and f"{lost} holds a spreadsheet's error, {cells[lost]}; type it as text"


def _json_rows(source: Source, layout: Layout) -> Iterator[Row]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        place = source.place(number)
        try:
            yield record_row(place, json.loads(line), layout)
        except (ValueError, AttributeError, RecursionError):
            yield Row(place, {}, {}, "not a JSON object; each line must hold a whole one")


def _json_list_rows(source: Source, layout: Layout) -> Iterator[Row]:
    try:
        records = json.loads(source.text())
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{source.path}: expected one JSON object on each line, or a list of them ({error})."
        ) from error
    for number, record in enumerate(records, 1):
        place = f"{source.path.name}, item {number}"
        yield record_row(place, record, layout) if isinstance(record, dict) else Row(place, {}, {}, "not a JSON object")


def record_row(place: str, record: Mapping[Any, Any], layout: Layout) -> Row:
    try:
        record = {str(name): _plain(cell) for name, cell in record.items()}
        json.dumps(record, ensure_ascii=False).encode()
    except (UnicodeError, RecursionError):
        return Row(place, {}, {}, "it holds half a surrogate pair, or is nested too deeply")
    if positions := layout.locate([*record]):
        return _row(place, [*record], [*record.values()], positions, layout)
    return Row(place, {}, record, layout.mismatch(place, [*record]).removeprefix(f"{place}: "))


def has_header(source: Source, layout: Layout) -> bool:
    start = islice(source.lines(), HEADER_SEARCH_ROWS)
    return any(layout.locate(cells) for _, cells in split_rows(start, _delimiter(source, layout)) if cells)


@contextmanager
def _reading(source: Source, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # On a damaged file, pyarrow and openpyxl raise errors of any type.
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{source.path} is not a readable {kind} ({cause}). Save it again.") from error


def _check_unpacked(source: Source, size: int) -> None:
    """A single cell may fill all of it, and no reader can be stopped within a cell."""
    if size > min(MAX_UNPACKED, ALWAYS_UNPACKED + MAX_PACKING * source.size):
        raise InputError(
            f"{source.path} unpacks to {size >> 20:,} MB, and the limit is {MAX_UNPACKED >> 30} GB "
            f"or {MAX_PACKING} times its size. Save it as CSV."
        )


def _numbered(source: Source, rows: Iterable[Iterable[Any]]) -> Grid:
    for number, row in enumerate(rows, 1):
        cells = [*map(_plain, row)]
        if any(isinstance(cell, str) and len(cell) > MAX_LINE_LENGTH for cell in cells):
            raise InputError(f"{source.place(number)}: a cell has over {MAX_LINE_LENGTH:,} characters. Split it.")
        yield number, cells


def _parquet_grid(source: Source) -> Grid:
    import pyarrow.parquet

    with _reading(source, "Parquet file"), pyarrow.parquet.ParquetFile(source.path) as file:
        largest = max((file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)), default=0)
        _check_unpacked(source, largest)
        yield 0, file.schema_arrow.names
        # Each row may repeat a cell that is stored once, and is as large as its whole group.
        batches = file.iter_batches(min(1000, 1 + PARQUET_BATCH_BYTES // (largest or 1)))
        # By position, as two columns may have one name.
        columns = ([column.to_pylist() for column in batch.columns] for batch in batches)
        yield from _numbered(source, chain.from_iterable(zip(*some, strict=True) for some in columns))


def _workbook_grid(source: Source, layout: Layout) -> Grid:
    """The one sheet that has the header, or else the first."""
    import openpyxl

    with _reading(source, "workbook"), source.path.open("rb") as file:
        with zipfile.ZipFile(file) as archive:
            _check_unpacked(source, sum(member.file_size for member in archive.infolist()))
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as workbook:
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # Some writers state a wrong size.
            sheets = [
                sheet
                for sheet in workbook.worksheets
                if any(map(layout.locate, islice(sheet.values, HEADER_SEARCH_ROWS)))
            ]
            if len(sheets) > 1:
                titles = ", ".join(sheet.title for sheet in sheets)
                raise InputError(f"{source.path} has several sheets with these columns ({titles}). Keep one.")
            rows = (sheets or workbook.worksheets)[0].iter_rows()
            yield from _numbered(source, (map(_as_shown, row) for row in islice(rows, MAX_SHEET_ROWS)))
            if next(rows, None) is not None:
                raise InputError(f"{source.path} has over {MAX_SHEET_ROWS:,} rows. Save it as CSV.")


def _as_shown(cell: Any) -> Any:
    """Excel stores a carriage return as _x000D_, and 007 in the format 000 as 7."""
    if isinstance(cell.value, str):
        return re.sub(r"_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), cell.value)
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return f"{cell.value:0{len(cell.number_format)}}"
    return cell.value


def _plain(cell: Any) -> Any:
    """Return a value that JSON can hold."""
    match cell:
        case float() if not math.isfinite(cell):
            return None
        case int() if cell.bit_length() > 63:  # Too long for Parquet, and surely an id.
            return str(cell)
        case None | str() | int() | float():
            return cell
        case bytes():  # Some writers of Parquet do not mark their texts as such.
            return cell.decode(errors="backslashreplace")
        case list() | tuple():
            return [_plain(item) for item in cell]
        case dict():
            return {str(key): _plain(value) for key, value in cell.items()}
        case datetime.date() | datetime.time():
            return cell.isoformat()
    return str(cell)
