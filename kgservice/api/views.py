"""What the API returns: plain records, which also turn into pandas, NetworkX and a notebook's drawing."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from kgservice.records import Path, RelevantFact, Result, Statement
from kgservice.runs.survey import meta_types
from kgservice.runs.writers import Columns, triples_text

if TYPE_CHECKING:
    import networkx
    import pandas

Item = TypeVar("Item")


class _Viewable:
    def _records(self) -> list[Any]:
        raise NotImplementedError

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each record. Results have the columns of `kg enrich -o FILE.csv`."""
        import pandas

        return pandas.DataFrame(_table(self._records()))

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Each edge once, in its true direction, with its `relation`, `status`, `origin`, and `score` or `weight`."""
        import networkx

        graph = networkx.MultiDiGraph()
        # Where several pairs gave an edge, the best comes last, and stays.
        for edge in sorted(_edges(self._records()), key=lambda edge: edge.get("score") or 0):
            head, tail = edge.pop("head"), edge.pop("tail")
            given = {name: value for name, value in edge.items() if value is not None}
            graph.add_edge(head, tail, key=f"{edge['relation']} ({edge['origin']})", **given)
        return graph

    def _repr_html_(self) -> str:
        from kgservice.api.notebook import as_html

        return as_html(self._records(), self.to_networkx(), _table)


class Rows(list[Item], _Viewable):
    """A list of records."""

    def _records(self) -> list[Any]:
        return self

    @property
    def edges(self) -> "Rows[dict[str, Any]]":
        """A row for each edge of each record, with the `id` of the pair that gave it."""
        return Rows(_edges(self))


class Linked(Result, _Viewable):
    """A pair with its paths."""

    def _records(self) -> list[Any]:
        return [self]


def _edges(records: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for record in records:
        match record:
            case Result():
                yield from ({"id": record.id, **edge} for edge in _edges([*record.paths, *(record.facts or ())]))
            case Path():
                yield from (dict(vars(edge)) for edge in record.edges)
            case Statement() | RelevantFact():
                yield dict(vars(record))
            case {"head": _, "relation": _, "tail": _}:
                yield {"origin": None, **record}


def _table(records: list[Any]) -> list[Mapping[str, Any]]:
    if records and isinstance(records[0], Result):
        has_facts = any(result.facts is not None for result in records)
        columns = Columns(("id", "text_a", "text_b"), meta_types([result.meta for result in records], {}), has_facts)
        return [dict(zip(columns.types, columns.cells(result), strict=True)) for result in records]
    return [*map(_row, records)]


def _row(record: Any) -> Mapping[str, Any]:
    if isinstance(record, Path):
        return vars(record) | {"edges": triples_text(record)}
    return record if isinstance(record, Mapping) else vars(record)
