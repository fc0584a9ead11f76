"""Lists that are Python objects or Parquet, for the native reader of lists."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from framefeed._errors import ConfigError

_PIECE = 1 << 14


class Rows:
    """A list. One that has no Arrow form is read some rows at a time, so it is never held twice."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def arrow(self) -> Any:
        """An object with `__arrow_c_stream__`, or None if `names` and `pieces` give the rows."""
        return None

    def order(self) -> Iterable[int] | None:
        """The numbers of the Arrow table's rows that are meant, unless all are."""
        return None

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
    def arrow(self) -> Any:
        if not self.names():
            return None
        try:
            import pyarrow

            return pyarrow.Table.from_pandas(self._table, preserve_index=False, nthreads=1)
        except (ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
            # pyarrow is optional, and has no type for a column of paths or of mixed values.
            return None

    def names(self) -> list[str]:
        columns = list(self._table.columns)
        return [] if columns == list(range(len(columns))) else [str(name) for name in columns]

    def pieces(self) -> Iterator[list[Sequence[Any]]]:
        for start in range(0, len(self._table), _PIECE):
            yield [
                column.tolist() for _, column in self._table.iloc[start : start + _PIECE].items()
            ]


class _Arrow(Rows):
    def arrow(self) -> Any:
        return self._table


class _HuggingFace(Rows):
    """A `datasets.Dataset`. Its table is usually mapped from the disk, and pickles as its path."""

    def arrow(self) -> Any:
        # The features are current, also where the table's own description is not.
        metadata = self._table.features.arrow_schema.metadata
        return self._table.data.table.replace_schema_metadata(metadata)

    def order(self) -> Iterable[int] | None:
        # `select`, `shuffle` and `filter` leave the table whole. No public name has their result.
        indices = self._table._indices
        return None if indices is None else indices.column(0).to_numpy().tolist()


class _NativeFile(io.RawIOBase):
    """A native source, with its caches and retries, as the file that pyarrow wants."""

    def __init__(self, read: Callable[[int, int], bytes], size: int) -> None:
        self._read, self._size, self._position = read, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        content = self._read(self._position, self._size if size < 0 else size)
        self._position += len(content)
        return content


def parquet_batches(
    read: Callable[[int, int], bytes], size: int, columns: list[str]
) -> Iterator[Any]:
    """Some columns of a Parquet file, a few thousand rows at a time."""
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise ConfigError("it is Parquet, which needs pyarrow; pip install pyarrow") from error
    if not hasattr(pyarrow.RecordBatch, "__arrow_c_stream__"):
        raise ConfigError("it is Parquet, which needs pyarrow 15 or later")
    # Reading ahead would join the columns' ranges, and so read the files between them.
    file = pyarrow.parquet.ParquetFile(_NativeFile(read, size), pre_buffer=False)
    # A batch that spans row groups cannot be made of every nested type.
    for group in range(file.num_row_groups):
        yield from file.iter_batches(_PIECE, [group], columns, use_threads=False)


def _is_hugging_face(value: Any, *kinds: str) -> bool:
    """Without importing `datasets`, whose name a user's own module may have too."""
    known = (getattr(sys.modules.get("datasets"), kind, None) for kind in kinds)
    return any(
        isinstance(kind, type)
        and kind.__module__.startswith("datasets.")
        and isinstance(value, kind)
        for kind in known
    )


def _refuse_other_forms(table: Any) -> None:
    if _is_hugging_face(table, "DatasetDict", "IterableDatasetDict"):
        raise ConfigError(f"it has the splits {', '.join(map(str, table))}; give one of them")
    if _is_hugging_face(table, "IterableDataset"):
        raise ConfigError(
            "a streamed dataset has no rows to choose from; give its files as `list`, as in "
            "hf://datasets/OWNER/NAME/data/train-*.parquet"
        )


def as_config(dataset: Any) -> Any:
    """A `datasets.Dataset` of images as the config that reads it natively. Others are unchanged."""
    if _is_hugging_face(dataset, "DatasetDict", "IterableDatasetDict"):
        _refuse_other_forms(dataset)
    if not _is_hugging_face(dataset, "Dataset") or dataset.format["type"] is not None:
        return dataset
    media = [
        feature
        for feature in dataset.features.values()
        if _is_hugging_face(feature, "Image", "Video") and feature.decode
    ]
    if len(media) != 1:
        return dataset
    if _is_hugging_face(media[0], "Video"):
        raise ConfigError(
            "a dataset of videos needs a sampler; give it as "
            '{"name": "VideoClips", "list": dataset, "sampler": ...}'
        )
    return {"name": "Images", "list": dataset}


def rows_of(table: Any) -> Rows:
    _refuse_other_forms(table)
    if _is_hugging_face(table, "Dataset"):
        if table.format["type"] == "custom":
            raise ConfigError(
                "the dataset has a transform, which would not run as a `list`; move it to "
                "`transforms`, and give dataset.with_format(None)"
            )
        return _HuggingFace(table)
    if hasattr(table, "iloc"):
        return _Pandas(table) if table.ndim == 2 else _Records(table.tolist())
    if hasattr(table, "iter_slices") and any(kind.is_object() for kind in table.dtypes):
        # Polars would export the addresses of Python objects.
        return _Columns(table.to_dict(as_series=False))
    if hasattr(table, "__arrow_c_stream__") and (
        hasattr(table, "schema") or hasattr(table, "columns")
    ):
        # A reader gives its batches only once.
        return _Arrow(table.read_all() if hasattr(table, "read_all") else table)
    if hasattr(table, "to_pylist"):
        return _Records(table.to_pylist())
    if isinstance(table, Mapping):
        return _Columns(table)
    if isinstance(table, set | bytes) or not hasattr(table, "__iter__"):
        raise ConfigError(f"a list is a path, rows or a table, not {type(table).__name__}")
    return _Records(table if isinstance(table, Sequence) else list(table))
