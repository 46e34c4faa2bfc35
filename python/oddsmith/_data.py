"""Files, tables, matrices and columns as the library's data, in place where they can be."""

import os
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import DataError, UsageError
from ._options import Settings, spell

Array = NDArray[Any]
Floats = NDArray[np.float64]
Names = list[str] | None

FLOAT_TYPES = (np.dtype(np.float64), np.dtype(np.float32))
_FEW_CELLS = 1 << 16  # copying so few is quicker than visiting a frame's columns
_NUMBERS_AS_OBJECTS = {"floating", "integer", "mixed-integer-float", "decimal", "empty"}


def _is_a(source: object, module: str, kind: str) -> bool:
    """A module that has not been imported has made no objects."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], kind))


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def is_frame(source: object) -> bool:
    return _is_a(source, "pandas", "DataFrame")


def is_series(source: object) -> bool:
    return _is_a(source, "pandas", "Series")


def is_sparse(source: object) -> bool:
    return any(_is_a(source, "scipy.sparse", kind) for kind in ("spmatrix", "sparray"))


def is_table(source: object) -> bool:
    streams = hasattr(source, "__arrow_c_stream__") and getattr(source, "ndim", 2) == 2
    return streams or is_frame(source)


def as_array(values: Any) -> Array:
    """What a masked array hides is missing."""
    if _is_a(values, "numpy.ma", "MaskedArray"):
        values = values.astype(float if values.dtype.kind in "biuf" else object).filled(np.nan)
    return np.asarray(values)


def as_column(name: str | None, values: Any) -> Array:
    column = as_array(values)
    if column.ndim == 2 and column.shape[1] == 1:
        return column[:, 0]
    if column.ndim != 1:
        raise DataError(f"{name} must have one value for each row, not the shape {column.shape}")
    return column


def is_gap(cell: object) -> bool:
    return cell is None or cell is getattr(sys.modules.get("pandas"), "NA", None) or cell != cell


def _is_one_array(frame: Any) -> bool:
    """Whether to_numpy would give a view, as it then does of the first row too."""
    return np.may_share_memory(frame.iloc[:1].to_numpy(), frame.iloc[:, 0].to_numpy())


class Data:
    """A handle, and the arrays that it reads."""

    def __init__(self, handle: "_core.Data", numeric_booleans: bool = False) -> None:
        self.handle = handle
        self.rows = _core.data_row_count(handle)
        self.columns = 0
        self.names: Names = None  # the source's own
        self._numeric_booleans = numeric_booleans
        self._arrays: list[Array] = []

    def add_matrix(self, names: Names, matrix: Array) -> None:
        if matrix.dtype not in FLOAT_TYPES or not matrix.flags.aligned:
            if matrix.dtype.kind in "cmMV":
                raise DataError(f"an array of {matrix.dtype} holds no real numbers; convert it")
            matrix = matrix.astype(np.float64)
        _core.data_add_matrix(self.handle, names, matrix)
        self._arrays.append(matrix)
        self.columns += matrix.shape[1]

    def add_sparse(self, names: Names, matrix: Any) -> None:
        rows = matrix.tocsr()
        try:
            self._add_rows(names, rows)
        except UsageError:  # indices out of order, or repeated
            rows = rows.copy()
            rows.sum_duplicates()
            self._add_rows(names, rows)

    def _add_rows(self, names: Names, rows: Any) -> None:
        if rows.dtype.kind == "c":
            raise DataError("a sparse matrix cannot hold complex numbers")
        parts = (rows.indptr, np.int64), (rows.indices, np.int32), (rows.data, np.float64)
        starts, indices, values = (np.require(part, kind, ["C", "A"]) for part, kind in parts)
        _core.data_add_sparse(self.handle, names, rows.shape[1], starts, indices, values)
        self._arrays += [starts, indices, values]
        self.columns += rows.shape[1]

    def add_numbers(self, name: str | None, column: Array) -> None:
        self._check_length(name, column)
        self.add_matrix(None if name is None else [name], column[:, None])

    def _add_levels(self, name: str | None, codes: Array, levels: Any) -> None:
        self._check_length(name, codes)
        spelt = [level if type(level) is str else spell(level) for level in levels]
        _core.data_add_levels(self.handle, name, np.require(codes, np.int32, ["C", "A"]), spelt)
        self.columns += 1

    def _check_length(self, name: str | None, column: Array) -> None:
        if len(column) != self.rows:
            raise DataError(f"{name} has {len(column)} values, but there are {self.rows} rows")

    def add_column(self, name: str | None, values: Any) -> None:
        """Numbers, or anything else as levels."""
        if is_series(values):
            return self._add_series(name, values)
        column = as_column(name, values)
        if column.dtype.kind == "b" and not self._numeric_booleans:
            return self._add_levels(name, column, [False, True])
        if column.dtype.kind in "biufc":
            return self.add_numbers(name, column)
        cells = column.tolist()
        if all(is_gap(cell) or type(cell) in (int, float) for cell in cells):
            return self.add_numbers(name, np.array([np.nan if is_gap(c) else c for c in cells]))
        known: dict[str, int] = {}
        codes = [-1 if is_gap(c) else known.setdefault(spell(c), len(known)) for c in cells]
        return self._add_levels(name, np.array(codes), known)

    def _add_series(self, name: str | None, series: Any) -> None:
        pandas, dtype = sys.modules["pandas"], series.dtype
        if isinstance(dtype, pandas.CategoricalDtype):
            return self._add_levels(name, series.array.codes, dtype.categories.tolist())
        if isinstance(dtype, np.dtype) and dtype.kind in "biufc":
            return self.add_column(name, series.to_numpy())
        held = pandas.api.types.infer_dtype(series)
        if dtype.kind == "m":
            series, held = series.dt.total_seconds(), "floating"
        if held in _NUMBERS_AS_OBJECTS or held == "boolean" and self._numeric_booleans:
            return self.add_numbers(name, series.to_numpy(np.float64, na_value=np.nan))
        codes, levels = (series.map(str, "ignore") if held == "mixed" else series).factorize()
        return self._add_levels(name, codes, levels.tolist())

    def add_frame(self, names: Names, frame: Any) -> None:
        numeric = all(isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in {*frame.dtypes})
        if numeric and (frame.size <= _FEW_CELLS or _is_one_array(frame)):
            return self.add_matrix(names, frame.to_numpy())
        for j, (_, series) in enumerate(frame.items()):
            self._add_series(names[j] if names else None, series)

    def spare_name(self, name: str) -> str:
        """`name`, lengthened until no column has it."""
        while self.names and name in _core.data_column_names(self.handle):
            name += "_"
        return name


def read_matrix(source: Any, names: Names = None, numeric_booleans: bool = False) -> Data:
    """Columns by position, under `names` or else as c1, c2, ..."""
    kind = type(source)
    if kind is not np.ndarray and not is_frame(source) and not is_sparse(source):
        source = as_array(source)
    if source.ndim != 2:
        given = kind.__name__ + (f" of the shape {source.shape}" if source.ndim else "")
        raise DataError(f"the data must be a table or a matrix of rows, not this {given}")
    if names is not None and len(names) != source.shape[1]:
        raise DataError(f"the matrix has {source.shape[1]} columns, but the model {len(names)}")
    data = Data(_core.data_new(source.shape[0]), numeric_booleans)
    if type(source) is np.ndarray:
        data.add_matrix(names, source)
    elif is_frame(source):
        data.add_frame(names, source)
    else:
        data.add_sparse(names, source)
    return data


def read_table(source: Any, settings: Settings) -> Data:
    """Columns under their own names.

    A frame's own stream would need pyarrow, and would make a feature of the index.
    """
    numeric_booleans = ("numeric-booleans", "true") in settings
    if is_frame(source):
        names = [str(name) for name in source.columns]
        data = read_matrix(source, names, numeric_booleans)
    elif isinstance(source, Mapping):
        names = [str(name) for name in source]
        if all(np.isscalar(cell) or cell is None for cell in source.values()):
            source = {name: [cell] for name, cell in source.items()}
        data = Data(_core.data_new(len(next(iter(source.values()), ()))), numeric_booleans)
        for name, values in zip(names, source.values(), strict=True):
            data.add_column(name, values)
    else:
        stream = source.__arrow_c_stream__(None)
        data = Data(_core.data_from_arrow(stream, settings), numeric_booleans)
        names = _core.data_column_names(data.handle)
        data.columns = len(names)
    data.names = names
    return data


def read(source: Any, settings: Settings, names: Names = None) -> Data:
    """Anything that holds rows. `names` are for a matrix, which has none of its own."""
    if is_path(source):
        return Data(_core.data_from_file(os.fsencode(source)))
    if is_table(source) or isinstance(source, Mapping):
        return read_table(source, settings)
    return read_matrix(source, names)
