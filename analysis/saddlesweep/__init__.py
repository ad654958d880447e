"""Runs the program saddlesweep, and brings back its results, tables and figures.

Keyword arguments are the command's options, with _ for -. True is a switch, a list repeats an
option, and a dictionary gives KEY=VALUE: `table(path, measure="auc", where={"n": [100, 400]})`.
The program computes every statistic.
"""

# The libraries are imported where they are needed, since `saddlesweep plot` has only matplotlib.
from __future__ import annotations

import csv
import functools
import hashlib
import io
import json
import math
import numbers
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Mapping, Union

from . import program
from .program import Error

if TYPE_CHECKING:
    import pandas
    import xarray
    from matplotlib.axes import Axes

__all__ = ["Error", "bounds", "fit", "load", "plot", "run", "table"]

File = Union[str, "os.PathLike[str]"]
PENDING, DONE = 0, 1


def run(
    sweep: Mapping[str, Any] | File, output: File | None = None, *, ranks: int = 1, **options: Any
) -> xarray.Dataset:
    """Runs a sweep, given as a dictionary or a file, and returns what `load` does.

    An existing output is continued. More than one rank is started through mpirun. A DataFrame may
    stand for a data file.
    """
    if output is None:
        if isinstance(sweep, Mapping):
            raise TypeError("run() needs an output file for a sweep that is a dictionary")
        output = Path(sweep).stem + ".h5"
    save = functools.partial(_save_frame, Path(f"{os.fspath(output)}.data"))
    if not isinstance(sweep, Mapping):
        program.follow("run", sweep, {"output": output, **program.plain(options, save)}, ranks)
        return load(output)
    # The paths in a sweep start from its file's folder, so that must be the current one.
    with tempfile.NamedTemporaryFile(dir=".", prefix="sweep-", suffix=".json") as file:
        file.write(program.as_json(program.plain(sweep, save)).encode())
        file.flush()
        return run(Path(file.name).name, output, ranks=ranks, **options)


def _save_frame(folder: Path, frame: pandas.DataFrame) -> str:
    """The file stays, since the result names it, and is called after what it holds."""
    if frame.columns.nlevels > 1:
        raise Error("the DataFrame has several levels of column names; give each column one", 2)
    # A header of numbers could be taken for a row. Without one, columns are counted from 1.
    has_names = list(frame.columns) != list(range(frame.shape[1]))
    if has_names and all(isinstance(name, numbers.Real) for name in frame.columns):
        raise Error("the DataFrame's columns are called by numbers; try .add_prefix('x')", 2)
    text = frame.to_csv(index=False, header=has_names, quoting=csv.QUOTE_NONNUMERIC).encode()
    path = folder / f"{hashlib.sha256(text).hexdigest()[:12]}.csv"
    if not path.exists():
        folder.mkdir(exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(text)
        partial.replace(path)
    return os.path.abspath(path)


def _exported(path: File, name: str) -> pandas.DataFrame:
    import pandas

    text = program.call("export", path, {"table": name}, warn=False)
    return pandas.read_csv(io.StringIO(text or "unit"), float_precision="round_trip")


def load(path: File) -> xarray.Dataset:
    """A result file, in memory, with NaN for all that the commands leave out as not done."""
    import xarray

    # The program verifies the checksums. It goes first, since a running sweep only adds units.
    pending, cells = _exported(path, "pending"), _exported(path, "cells")
    results = xarray.load_dataset(path, engine="h5netcdf")
    status = results["status"]
    status.values.flat[pending.iloc[:, -1].to_numpy(int)] = PENDING
    for name, variable in list(results.data_vars.items()):
        if variable.dtype.kind == "f" and "seed" in variable.dims:
            results[name] = variable.where(status == DONE)
        elif variable.dims == status.dims[:-1] and name in cells:  # Weak measures may be stale.
            results[name] = variable.copy(data=cells[name].to_numpy(float).reshape(variable.shape))
    return results


def table(path: File, **options: Any) -> pandas.DataFrame | str:
    """Statistics with their intervals. With `format="latex"` or another, it is that text."""
    return _records("table", path, options)


def fit(path: File, **options: Any) -> pandas.DataFrame | str:
    """Rates beside those of the theory. With `format`, it is that text."""
    return _records("fit", path, options)


def bounds(path: File, **options: Any) -> pandas.DataFrame | str:
    """The theory's bounds beside the measurements. With `format`, it is that text."""
    return _records("bounds", path, options)


def _records(command: str, path: File, options: Mapping[str, Any]) -> pandas.DataFrame | str:
    if options.get("format"):
        return program.call(command, path, options)
    import pandas

    records = json.loads(program.call(command, path, {**options, "format": "json"}))
    return pandas.DataFrame(
        {column: math.nan if value is None else value for column, value in record.items()}
        for record in records
    )


def plot(
    path: File,
    *,
    ax: Axes | None = None,
    labels: Mapping[str, str] | None = None,
    colors: Mapping[str, Any] | None = None,
    legend: bool = True,
    **options: Any,
) -> Axes | list[Path]:
    """Draws one figure into `ax`, or into a new one, and returns the Axes.

    `labels` renames algorithms and curves, and `colors` sets their colours. With `output` or
    `format` it saves figures as the command does, and returns their paths.
    """
    if "output" in options or "format" in options:
        if ax is not None or labels or colors:
            raise TypeError("plot() either draws into Axes or, with output or format, saves files")
        return [Path(line) for line in program.call("plot", path, options).splitlines()]
    from . import drawing

    figures = json.loads(program.call("plot", path, {"kind": "rate", **options, "format": "json"}))
    if not options.get("measure"):
        figures = [figure for figure in figures if figure["measure"] == figures[0]["measure"]]
    if len(figures) > 1:
        names = ", ".join(Path(figure["stem"]).name for figure in figures[:5])
        raise Error(f"that is {len(figures)} figures ({names}); choose one, as with `where`", 2)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    drawing.draw(figures[0], ax, labels or {}, colors or {})
    if legend:
        ax.legend(frameon=False, fontsize="small")
    return ax
