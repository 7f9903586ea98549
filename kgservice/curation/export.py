"""The graph's edges as files for other programs, and its predictions as a sheet to review."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO
from xml.sax.saxutils import escape, quoteattr

from kgservice.curation.runs import require_run
from kgservice.cypher import query
from kgservice.errors import InputError
from kgservice.files import replacing
from kgservice.graph.connection import Connection, Row
from kgservice.lookups.edges import Filters
from kgservice.records import ExportFormat as Format
from kgservice.records import to_json
from kgservice.spreadsheets import csv_writer, write_workbook, xml_text
from kgservice.vocabulary.relations import SYMMETRIC

EDGE_COLUMNS = {
    **dict.fromkeys(("head", "relation", "tail", "status", "origin"), "string"),
    "weight": "double",
    "score": "double",
    "support": "long",
    **dict.fromkeys(("model", "refines", "head_uri", "tail_uri", "head_sense", "tail_sense", "key"), "string"),
}
SUFFIXES = {".jsonl": Format.JSONL, ".graphml": Format.GRAPHML} | dict.fromkeys((".csv", ".tsv", ".xlsx"), Format.CSV)
REVIEW_COLUMNS = ("decision", "head", "relation", "tail", "support", "score", "status", "origin", "example", "note")


@dataclass(frozen=True)
class Selection:
    filters: Filters
    statuses: list[str] | None = None
    run: str | None = None


def format_for(output: Path | None, chosen: Format | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    if suffix == ".gz":
        raise InputError("An export is not compressed. Drop the .gz, or leave out -o and pipe it through gzip.")
    if suffix == ".xlsx" and chosen not in (None, Format.CSV, Format.REVIEW):
        raise InputError(f"The {chosen} format is no table, so it cannot go into a workbook. Choose another -o.")
    if output and not chosen and suffix not in SUFFIXES:
        raise InputError(f"Cannot tell the format of {output}. Add --format, or end it in: {', '.join(SUFFIXES)}.")
    return chosen or SUFFIXES.get(suffix, Format.JSONL)


def export(connection: Connection, selection: Selection, format: Format, output: Path | None) -> int:
    """Write to a file, which appears whole or not at all, or else to standard output. Return the rows' count."""
    only = {Format.CONCEPTNET: "fact", Format.REVIEW: "predicted"}.get(format)
    if only and set(selection.statuses or [only]) != {only}:
        raise InputError(f"The {format} format holds only edges with the status {only}. Drop --status.")
    if selection.run:
        require_run(connection, selection.run)
    parameters = vars(selection.filters.resolved(connection)) | {
        "statuses": [only] if only else selection.statuses or None,
        "run": selection.run,
        "symmetric": sorted(SYMMETRIC),
    }
    count = 0

    def rows() -> Iterator[Row]:
        nonlocal count
        for row in connection.stream(query("export_review" if format is Format.REVIEW else "export_edges"), parameters):
            count += 1
            yield row

    if output is None:
        _write(format, rows(), sys.stdout)
    elif output.suffix.lower() == ".xlsx":
        with replacing(output) as draft:
            write_workbook(draft, _table(format, rows()))
    else:
        encoding = "utf-8-sig" if format is Format.REVIEW else "utf-8"  # Else Excel garbles accents, and saves them so.
        with replacing(output) as draft, draft.open("w", encoding=encoding, newline="") as file:
            _write(format, rows(), file, "\t" if output.suffix.lower() == ".tsv" else ",")
    return count


def _write(format: Format, rows: Iterable[Row], file: TextIO, delimiter: str = ",") -> None:
    match format:
        case Format.JSONL:
            file.writelines(
                f"{to_json({name: cell for name, cell in row.items() if cell is not None})}\n" for row in rows
            )
        case Format.CSV | Format.REVIEW:
            csv_writer(file, delimiter)(_table(format, rows))
        case Format.GRAPHML:
            file.writelines(map(xml_text, _graphml(rows)))
        case Format.CONCEPTNET:
            file.writelines(map(_assertion, rows))


def _table(format: Format, rows: Iterable[Row]) -> Iterator[list[object]]:
    columns = REVIEW_COLUMNS if format is Format.REVIEW else EDGE_COLUMNS
    yield list(columns)
    yield from ([row.get(column) for column in columns] for row in rows)


def _assertion(row: Row) -> str:
    start, end = ("/".join(filter(None, (row[f"{side}_uri"], row[f"{side}_sense"]))) for side in ("head", "tail"))
    relation = "/r/" + re.sub(r"[\t\r\n]", " ", row["relation"])
    details = {"dataset": f"/d/{row['origin']}"} | ({} if row["weight"] is None else {"weight": row["weight"]})
    return f"/a/[{relation}/,{start}/,{end}/]\t{relation}\t{start}\t{end}\t{json.dumps(details, ensure_ascii=False)}\n"


def _graphml(rows: Iterable[Row]) -> Iterator[str]:
    """Written as it comes: GraphML lets nodes and edges stand in any order."""
    keys = {name: kind for name, kind in EDGE_COLUMNS.items() if name not in ("head", "tail", "head_uri", "tail_uri")}
    del keys["key"]  # NetworkX would take it for its own key of parallel edges.
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield '<key id="name" for="node" attr.name="name" attr.type="string"/>\n'
    yield from (f'<key id="{name}" for="edge" attr.name="{name}" attr.type="{kind}"/>\n' for name, kind in keys.items())
    yield '<graph edgedefault="directed">\n'
    seen = set()
    for row in rows:
        for side in ("head", "tail"):
            if (uri := row[f"{side}_uri"]) not in seen:
                seen.add(uri)
                yield f'<node id={quoteattr(uri)}><data key="name">{escape(row[side])}</data></node>\n'
        data = "".join(f'<data key="{name}">{escape(str(row[name]))}</data>' for name in keys if row[name] is not None)
        yield f"<edge source={quoteattr(row['head_uri'])} target={quoteattr(row['tail_uri'])}>{data}</edge>\n"
    yield "</graph>\n</graphml>\n"
