"""The named arrays of a NumPy or MATLAB file."""

import io
import math
import sys
import warnings
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ltviz.core.errors import InputError, quoted
from ltviz.core.wording import listing
from ltviz.files.archives import Archive
from ltviz.files.formats import MATLAB, NPY
from ltviz.files.isolation import isolated
from ltviz.files.loading import BLOCK_BYTES, Report, check_dense, check_size, guarded, unreported
from ltviz.files.opening import Opened

Variables = dict[str, NDArray[Any] | None]
"""None stands for what is no array of numbers or text. The array of an npy file has no name."""

_MAT_HEADER_BYTES = 128
_MAT_COMPRESSED = 15


def load_variables(opened: Opened, report: Report = unreported) -> Variables:
    if opened.format == MATLAB:
        _check_unpacked(opened.data, report)
        stored = isolated("MATLAB", opened.data, report)
        named = {name: value for name, value in stored.items() if not name.startswith("__")}
        sparse = [value.shape for value in named.values() if not isinstance(value, np.ndarray | str)]
        check_size(sum(8 * math.prod(shape) for shape in sparse), " once its sparse matrices are filled in")
        variables = guarded(lambda: dict(_unwrapped(named)), "MATLAB file")
        advice = "Save a MATLAB table as CSV with writetable."
    else:
        archive = None if opened.format == NPY else Archive(opened.data)
        files = {name: archive.read(name, report) for name in archive.sizes} if archive else {"": opened.data}
        variables = {
            name.removesuffix(".npy"): guarded(partial(_npy, data), "NumPy file")
            for name, data in files.items()
            if name.endswith(".npy") or not archive
        }
        if {"format", "shape", "data"} <= variables.keys():
            variables = {"": guarded(lambda: _sparse_npz(opened.data), "NumPy file")}
        advice = "Arrays of Python objects are pickles, which can run code, and are never opened."
    if not any(values is not None and values.size for values in variables.values()):
        raise InputError(f"It holds no array of numbers or text. {advice}")
    return variables


def find_variable(variables: Variables, wanted: str) -> str:
    """MATLAB tells X from x, so the exact spelling comes first."""
    names = [name for name, values in variables.items() if values is not None and values.size]
    known = {name.lower(): name for name in names} | {name: name for name in names}
    if (name := known.get(wanted, known.get(wanted.lower()))) is None:
        others = listing(quoted(name) for name in names if name) or "one, without a name"
        raise InputError(f"It has no array {quoted(wanted)}; it has {others}.")
    return name


def is_color_image(values: NDArray[Any]) -> bool:
    return values.ndim == 3 and values.shape[2] in (3, 4) and min(values.shape[:2]) > 4


def largest(variables: Variables) -> NDArray[Any]:
    return max((each for each in variables.values() if each is not None), key=lambda each: each.size)


def picture_among(variables: Variables, wanted: str | int | None) -> NDArray[Any]:
    return largest(variables if wanted is None else {"": variables[find_variable(variables, str(wanted))]})


def _npy(data: bytes) -> NDArray[Any] | None:
    file = io.BytesIO(data)
    with warnings.catch_warnings(action="ignore"):  # Of headers that Python 2 wrote.
        header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = header(file)
        if dtype.hasobject or (dtype.kind == "V" and not dtype.names) or not dtype.itemsize:
            return None
        check_size(math.prod(shape) * dtype.itemsize, " once unpacked")
        values = np.asarray(np.load(io.BytesIO(data), allow_pickle=False))
    _check_characters(values)
    return values


def _check_characters(values: NDArray[Any]) -> None:
    """NumPy makes a broken string of a code that is no character."""
    for name in values.dtype.names or ():
        _check_characters(values[name])
    if values.dtype.kind == "U" and values.dtype.itemsize:
        codes = np.frombuffer(values.tobytes(), f"{values.dtype.byteorder}u4")
        if codes.max(initial=0) > sys.maxunicode:
            raise ValueError("a text has a code that is no character")


def _sparse_npz(data: bytes) -> NDArray[Any]:
    from scipy.sparse import load_npz

    return _dense(load_npz(io.BytesIO(data)))


def _dense(matrix: Any) -> NDArray[Any]:
    check_dense(*matrix.shape)
    if hasattr(matrix, "check_format"):
        matrix.check_format()  # toarray writes wherever the indices say.
    return np.asarray(matrix.toarray())


def _check_unpacked(data: bytes, report: Report) -> None:
    """A MATLAB file is a run of tagged elements, and none tells how long it is once unpacked."""
    order: Any = "little" if data[126:128] == b"IM" else "big"
    place, size = _MAT_HEADER_BYTES, 0
    while place < len(data) and data.startswith(b"MATLAB"):
        kind, length = (int.from_bytes(data[at : at + 4], order) for at in (place, place + 4))
        start, place = place + 8, place + 8 + length
        stream, step = zlib.decompressobj(), BLOCK_BYTES // 64
        for at in range(start, min(place, len(data)), step) if kind == _MAT_COMPRESSED else ():
            size += len(guarded(partial(stream.decompress, data[at : min(at + step, place)]), "MATLAB file"))
            check_size(size, " once unpacked")
        report(0.5 * start / len(data), "Unpacking")


def _unwrapped(named: dict[str, Any]) -> Iterator[tuple[str, NDArray[Any] | None]]:
    """The fields of a struct count as variables, and a cell array of single values is an array."""
    for name, value in named.items():
        if hasattr(value, "toarray"):
            yield name, _dense(value)
        elif type(value) is not np.ndarray:
            yield name, None
        elif value.dtype.names and value.size == 1:
            prefix = f"{name}." if len(named) > 1 else ""
            yield from _unwrapped({prefix + field: value[field].item() for field in value.dtype.names})
        elif value.dtype.kind == "U":
            yield name, np.strings.rstrip(value)
        elif not value.dtype.hasobject:
            yield name, value
        elif all(type(cell) is np.ndarray and cell.size < 2 and cell.dtype != object for cell in value.flat):
            cells = [cell.item() if cell.size else None for cell in value.flat]
            yield name, np.array(cells, dtype=object).reshape(value.shape)
        else:
            yield name, None
