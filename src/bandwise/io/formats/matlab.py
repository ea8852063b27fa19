"""MATLAB files: Eigenvector DataSets, and plain matrices with a vector for an axis."""

from io import BytesIO
from typing import Any

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io.block import Block, NoSpectra, damaged, numbered
from bandwise.io.formats.matlab_check import check_structure
from bandwise.io.tables.declarations import kind_in, titles_an_axis, unit_in
from bandwise.io.tables.layout import Likeness, likeness
from bandwise.spectra.spectra import as_text
from bandwise.utils.wording import listed

Variables = dict[str, np.ndarray]


def read_matlab(raw: bytes, sheet: str | None) -> list[Block]:
    """The matrix called `sheet`, or else the only one that has an axis."""
    loaded = _loaded(raw)
    variables = _variables(loaded)
    matrices = {}
    for name, value in variables.items():
        matrix = _numbers(value["data"].item() if _is_dataset(value) else value)
        if matrix.size > 1:
            matrices[name] = matrix
    if not matrices:
        raise NoSpectra("holds no matrix of numbers.")
    choices = [name for name, matrix in matrices.items() if min(matrix.shape) > 1] or list(matrices)
    if sheet in matrices:
        choices = [sheet]
    blocks = {name: _block(matrices[name], variables[name], variables) for name in choices}
    with_axis = [name for name, block in blocks.items() if len(block.axis)]
    if sheet not in matrices and (sheet is not None or len(with_axis) != 1):
        sizes = listed((f"{name} ({_size(matrices[name])})" for name in choices), 30)
        cause = "several matrices of spectra" if with_axis else "no axis for its matrices"
        cause = f"no matrix '{sheet}'" if sheet else cause
        example = Option("sheet", (with_axis or choices)[0])
        raise BandwiseError(f"has {cause}: {sizes}.", "Choose one, for example with {}.", example)
    block = blocks[sheet or with_axis[0]]
    if not len(block.axis):
        _guess_axis(block)
    elif len(blocks) > 1:
        block.notes.append(f"read '{with_axis[0]}', the only matrix with an axis.")
    if any(map(_is_object, loaded.values())):
        block.notes.append(
            "left out MATLAB strings or other objects. To keep names, save them with cellstr()."
        )
    return numbered([block])


def _size(matrix: np.ndarray) -> str:
    return " x ".join(map(str, matrix.shape))


def _loaded(raw: bytes) -> dict[str, Any]:
    from scipy.io import loadmat

    try:
        check_structure(raw)
        return loadmat(BytesIO(raw))
    except NotImplementedError as error:
        raise BandwiseError(
            "is a version 7.3 file.", "Save it in MATLAB with the option -v7."
        ) from error
    except BandwiseError:
        raise
    except Exception as error:  # SciPy raises whatever a broken file runs into
        raise damaged(str(error)) from error


def _variables(loaded: dict[str, Any]) -> Variables:
    """By name, with the fields of a plain struct as `struct.field`."""
    variables: Variables = {}
    for name, value in loaded.items():
        if not isinstance(value, np.ndarray) or name.startswith("__") or _is_object(value):
            continue
        if value.dtype.names and value.size == 1 and not _is_dataset(value):
            fields = {f"{name}.{field}": value[field].item() for field in value.dtype.names}
            variables |= {key: item for key, item in fields.items() if isinstance(item, np.ndarray)}
        else:
            variables[name] = value
    return {name: value for name, value in variables.items() if not _is_object(value)}


def _is_object(value: object) -> bool:
    """Whether it is a string, table or the like, or a cell array of them. SciPy decodes none."""
    from scipy.io.matlab import MatlabOpaque

    if isinstance(value, np.ndarray) and value.dtype == object:
        return any(isinstance(item, MatlabOpaque) for item in value.flat)
    return isinstance(value, MatlabOpaque)


def _is_dataset(value: np.ndarray) -> bool:
    return value.size == 1 and {"data", "axisscale", "label"} <= set(value.dtype.names or ())


def _numbers(value: Any) -> np.ndarray:
    usable = isinstance(value, np.ndarray) and value.dtype.kind in "fiu" and value.ndim == 2
    return np.asarray(value, dtype=float) if usable else np.empty((0, 0))


def _block(matrix: np.ndarray, value: np.ndarray, variables: Variables) -> Block:
    """The matrix with whatever belongs to it. Its axis is empty if none was found."""
    if _is_dataset(value):
        return _dataset(matrix, value)
    axes = []
    for name, vector in variables.items():
        positions, titled = _numbers(vector), titles_an_axis(name)
        for turned in (matrix, matrix.T):
            if vector is not value and positions.size == turned.shape[1] in positions.shape:
                alike = likeness(positions.ravel(), turned[0])
                if titled or alike >= Likeness.EVEN:
                    axes.append(((titled, alike, turned is matrix), name, turned))
    if not axes:
        return Block(matrix, np.empty(0), metadata=_row_cells(variables, len(matrix)))
    _, name, matrix = max(axes, key=lambda axis: axis[0])
    others = {key: vector for key, vector in variables.items() if key != name}
    axis = _numbers(variables[name]).ravel()
    return Block(matrix, axis, unit_in(name), metadata=_row_cells(others, len(matrix)))


def _dataset(matrix: np.ndarray, dataset: np.ndarray) -> Block:
    """A DataSet keeps each property as cells of (mode, content or title, set)."""

    def sets(field: str, mode: int) -> list[tuple[np.ndarray, str]]:
        cells: Any = dataset[field].item() if field in (dataset.dtype.names or ()) else np.empty(0)
        if cells.ndim < 2 or cells.shape[0] <= mode or cells.shape[1] < 2:
            return []
        pairs: Any = np.atleast_3d(cells)[mode].T
        return [(np.asarray(pair[0]), "".join(map(str, np.ravel(pair[1])))) for pair in pairs]

    axis, title = next(((a, t) for a, t in sets("axisscale", 1) if a.size), (np.empty(0), ""))
    described = {title or "name": cells for cells, title in sets("label", 0) if cells.size}
    for number, (codes, name) in enumerate(sets("class", 0)):
        if codes.size:
            described[name or "class"] = _class_names(dataset, number, codes)
    block = Block(matrix, _numbers(axis).ravel(), unit_in(title), kind_in(title))
    block.metadata = _row_cells(described, len(matrix))
    for included, _ in sets("include", 0)[:1]:
        if 0 < included.size < len(matrix):
            block.notes.append("also read the spectra that the DataSet marks as excluded.")
    return block


def _class_names(dataset: np.ndarray, number: int, codes: np.ndarray) -> np.ndarray:
    """Class 0 means that a row has none."""
    names = {"0": ""}
    if "classlookup" in (dataset.dtype.names or ()):
        for table in dataset["classlookup"].item()[:1, number : number + 1].ravel():
            if table.ndim == 2 and table.shape[1] == 2:
                names = dict(zip(_cells(table[:, 0]), _cells(table[:, 1]), strict=True)) | names
    return np.array([names.get(code, code) for code in _cells(codes)])


def _row_cells(variables: Variables, n_rows: int) -> dict[str, list[str]]:
    return {
        name: _cells(value)
        for name, value in variables.items()
        if value.size == n_rows > 1 and n_rows in value.shape and not value.dtype.names
    }


def _cells(vector: np.ndarray) -> list[str]:
    items = [next(iter(np.ravel(item)), "") for item in vector.ravel()]
    return [cell.strip() for cell in as_text(items).tolist()]


def _guess_axis(block: Block) -> None:
    """For a matrix that the user chose: its own first row or column, or else point numbers."""
    for values, line in ((block.values, "row"), (block.values.T, "column")):
        if len(values) > 1 and likeness(values[0], values[1]) == Likeness.EVEN_SPECTRAL:
            block.values, block.axis, block.metadata = values[1:], values[0], {}
            block.notes.append(f"used the first {line} of the matrix as the axis.")
            return
    block.axis = np.arange(1.0, block.values.shape[1] + 1)
    block.notes.append("has no axis, so each row is one spectrum and its points were numbered.")
