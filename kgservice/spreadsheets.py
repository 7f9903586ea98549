"""Tables for people to open in a spreadsheet, where a text must never run as a formula."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from kgservice.errors import InputError

Rows = Iterable[Iterable[Any]]

MAX_SHEET_ROWS = 1 << 20
MAX_CELL_LENGTH = 32_767


def as_spreadsheet_text(cell: Any) -> Any:
    """
    >>> [as_spreadsheet_text(cell) for cell in ["=1+1", "-5", "text", 7]]
    ["'=1+1", '-5', 'text', 7]
    """
    is_formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell)
    return f"'{cell}" if is_formula and not re.fullmatch(r"[+-]?[\d.,]+", cell) else cell


def from_spreadsheet_text(cell: str) -> str:
    """
    >>> [from_spreadsheet_text(cell) for cell in ["'=1+1", "'tis"]]
    ['=1+1', "'tis"]
    """
    return cell[1:] if as_spreadsheet_text(cell[1:]) == cell else cell


def typed_word(cell: str) -> str:
    """Spreadsheets write 2 as 2.0 or '2, and some keyboards have a minus sign of their own."""
    return re.sub(r"^'|[.,]0+$", "", cell.lower().replace("\N{MINUS SIGN}", "-"))


def xml_text(text: str) -> str:
    """XML cannot hold these characters, even escaped."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def csv_writer(file: TextIO, delimiter: str) -> Callable[[Rows], None]:
    writer = csv.writer(file, delimiter=delimiter)
    return lambda rows: writer.writerows(map(as_spreadsheet_text, row) for row in rows)


def write_workbook(path: Path, rows: Rows, widths: Sequence[int] = ()) -> None:
    """Unlike CSV, a workbook also keeps `007` and `1/2` from turning into numbers and dates."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > MAX_CELL_LENGTH:  # openpyxl would cut it.
            raise InputError(f"A workbook's cell holds {MAX_CELL_LENGTH:,} characters, and a text has more. Write CSV.")
        text = WriteOnlyCell(sheet, xml_text(value))
        text.data_type = "s"
        if widths:
            text.alignment = wrapped
        return text

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.freeze_panes = "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    try:
        for number, row in enumerate(rows, 1):
            if number > MAX_SHEET_ROWS:
                raise InputError(f"A workbook holds {MAX_SHEET_ROWS:,} rows. Add a filter, or write CSV.")
            sheet.append([*map(cell, row)])
    except InputError:
        sheet.close()  # Else its half-written XML fails noisily at exit.
        raise
    workbook.save(path)
