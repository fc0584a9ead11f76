"""Lists that are Python objects or Parquet, for the native reader of lists."""

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from framefeed._errors import ConfigError

_PIECE = 1 << 14


class Rows:
    """A table, which is read some rows at a time so that it is never held twice."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def names(self) -> list[str]:
        """Empty if the columns have none."""
        raise NotImplementedError

    def pieces(self) -> Iterator[list[Sequence[Any]]]:
        """Each is a list of columns, and has at least one row."""
        raise NotImplementedError

    def plain(self, cell: Any) -> str | int | float | None:
        """For a cell that is none of these."""
        if isinstance(cell, os.PathLike | bytes):
            return os.fsdecode(cell)
        if isinstance(cell, bool):
            return int(cell)
        if hasattr(cell, "tolist"):
            value = cell.tolist()
            return value if type(value) in (int, float) else self.plain(value)
        if isinstance(cell, list | tuple | Mapping):
            return json.dumps(cell, ensure_ascii=False, default=self.plain)
        pandas = sys.modules.get("pandas")
        return None if cell is None or (pandas and pandas.isna(cell)) else str(cell)


class _Records(Rows):
    """A sequence of dicts, of tuples or of paths."""

    def names(self) -> list[str]:
        return [str(key) for key in self._keys()]

    def _keys(self) -> list[Any]:
        named = (_named(row) for row in self._table)
        return list(dict.fromkeys(key for row in named if row is not None for key in row))

    def pieces(self) -> Iterator[list[Sequence[Any]]]:
        keys = self._keys()
        for start in range(0, len(self._table), _PIECE):
            numbers = range(start, min(start + _PIECE, len(self._table)))
            rows = [self._cells(number, keys) for number in numbers]
            width = max(1, *map(len, rows))
            yield [[row[i] if i < len(row) else None for row in rows] for i in range(width)]

    def _cells(self, number: int, keys: list[Any]) -> Sequence[Any]:
        row = self._table[number]
        if not keys:
            return [row] if isinstance(row, str | bytes | os.PathLike) else list(row)
        if (named := _named(row)) is None:
            raise ConfigError(f"row {number + 1} does not name its cells, but others do")
        return [named.get(key) for key in keys]


def _named(row: Any) -> Mapping[Any, Any] | None:
    if hasattr(row, "_asdict"):
        return dict(row._asdict())
    return row if isinstance(row, Mapping) else None


class _Columns(Rows):
    """A dict of columns."""

    def names(self) -> list[str]:
        return [str(name) for name in self._table]

    def pieces(self) -> Iterator[list[Sequence[Any]]]:
        lengths = {len(column) for column in self._table.values()}
        if len(lengths) > 1:
            raise ConfigError(f"its columns differ in length: {sorted(lengths)}")
        for start in range(0, max(lengths, default=0), _PIECE):
            yield [list(column[start : start + _PIECE]) for column in self._table.values()]


class _Pandas(Rows):
    def names(self) -> list[str]:
        columns = list(self._table.columns)
        return [] if columns == list(range(len(columns))) else [str(name) for name in columns]

    def pieces(self) -> Iterator[list[Sequence[Any]]]:
        for start in range(0, len(self._table), _PIECE):
            yield [
                column.tolist() for _, column in self._table.iloc[start : start + _PIECE].items()
            ]


class _Polars(Rows):
    def names(self) -> list[str]:
        return list(self._table.columns)

    def pieces(self) -> Iterator[list[Sequence[Any]]]:
        for piece in self._table.iter_slices(_PIECE):
            yield [column.to_list() for column in piece.get_columns()]


class _Arrow(Rows):
    def names(self) -> list[str]:
        return list(self._table.schema.names)

    def _batches(self) -> Any:
        return (self._table.slice(start, _PIECE) for start in range(0, len(self._table), _PIECE))

    def pieces(self) -> Iterator[list[Sequence[Any]]]:
        for batch in self._batches():
            if len(batch):
                yield [column.to_pylist() for column in batch.columns]


class _Parquet(_Arrow):
    def names(self) -> list[str]:
        return list(self._table.schema_arrow.names)

    def _batches(self) -> Any:
        return self._table.iter_batches(_PIECE, use_threads=False)


def parquet_rows(content: bytes) -> Rows:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise ConfigError("it is Parquet, which needs pyarrow; pip install pyarrow") from error
    return _Parquet(pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content)))


def rows_of(table: Any) -> Rows:
    if hasattr(table, "iloc"):
        return _Pandas(table) if table.ndim == 2 else _Records(table.tolist())
    if hasattr(table, "iter_slices"):
        return _Polars(table)
    if hasattr(table, "schema") and hasattr(table, "slice"):
        return _Arrow(table)
    if isinstance(table, Mapping):
        return _Columns(table)
    if isinstance(table, set | bytes) or not hasattr(table, "__iter__"):
        raise ConfigError(f"a list is a path, rows or a table, not {type(table).__name__}")
    return _Records(table if isinstance(table, Sequence) else list(table))
