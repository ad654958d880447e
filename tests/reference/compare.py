"""Runs one unit on each CPU path, recomputes it once, and compares."""

import functools
from pathlib import Path

import h5py
import numpy as np
from harness import run_sweep, saddlesweep, write_sweep

from . import measures
from .algorithms import ALGORITHMS, STREAMS, formula, train
from .registry import MODELS

DRAWS = {"sample", "population", "replaced", "replacement", "start", *STREAMS}
NOT_PARAMETERS = {"name", "plugin", "data", "scale", "rows", "columns"}


@functools.cache
def cpu_paths():
    """The program refuses a path that this CPU lacks."""
    wider = [path for path in ("avx2", "avx512")
             if saddlesweep("list", env={"SADDLESWEEP_CPU": path}, expect=None).returncode == 0]
    return ["baseline", *wider]


def values_of(dataset):
    values = np.empty(dataset.shape, dataset.dtype)
    dataset.read(h5py.h5s.ALL, h5py.h5s.ALL, values)
    return values[()]


def read(path):
    """By h5py's low-level calls, since its usual ones take as long as a small run."""
    with h5py.File(path) as file:
        items = {name.decode(): h5py.h5o.open(file.id, name) for name in file.id}
        return {name: values_of(item) for name, item in items.items()
                if isinstance(item, h5py.h5d.DatasetID)}


def results(sweep, **keywords):
    """The variables of a run, each indexed by algorithm, axes, n and seed."""
    return read(run_sweep(sweep, "--overwrite", "--quiet", **keywords))


def inspect(problem, entry, n, seed=3, replays=2, path=None):
    sweep = {"problem": problem, "n": n, "seeds": [seed], "replays": replays,
             "algorithms": [{**entry, "label": "unit"}]}
    Path("unit.h5").unlink(missing_ok=True)
    saddlesweep("inspect", write_sweep(sweep), "--algorithm", "unit", "--n", n, "--seed", seed,
                "-o", "unit.h5", env={"SADDLESWEEP_CPU": path} if path else None)
    return read("unit.h5")


def model_of(problem, unit, kind=None):
    n, rows = len(unit["sample"]), unit.get("population")
    keys = {key: value if str(value).isidentifier() and value != "n" else formula(value)(n=n)
            for key, value in problem.items()
            if key not in NOT_PARAMETERS and (key != "dim" or rows is None)}
    return (kind or MODELS[problem["name"]])(rows, n, **keys)


def samples_of(unit):
    """The sample, then its neighbours."""
    yield unit["sample"]
    for row, fresh in zip(unit.get("replaced", []), unit.get("replacement", [])):
        neighbour = unit["sample"].copy()
        neighbour[row] = fresh
        yield neighbour


def recompute(model, entry, unit, defaults=None):
    defaults = defaults or ALGORITHMS[entry["name"]]
    runs = [train(model, sample, unit, entry, defaults)
            for sample in samples_of(unit)]
    outputs = np.array([output for output, _ in runs])
    return {
        "x": outputs[:, :model.X.size],
        "y": outputs[:, model.X.size:],
        **runs[0][1],
        **measures.generalization(model, outputs[0], unit["sample"]),
        **(measures.unseen(model, outputs[0], unit["sample"]) if "population" in unit else {}),
        **measures.scores(model, outputs[0], unit["sample"]),
        **(measures.stabilities(model, outputs[0], outputs[1:]) if len(runs) > 1 else {}),
    }


def assert_agree(unit, expected, within, where=""):
    wrong = {name: (unit[name], value) for name, value in expected.items()
             if not np.allclose(unit[name], value, rtol=within, atol=within, equal_nan=True)}
    assert not wrong, where + "".join(f"\n{name}: {got} is not {value}"
                                      for name, (got, value) in wrong.items())


def check(problem, entry, n, within=2e-9, kind=None, defaults=None, **options):
    """Returns the unit as the widest path ran it. `kind` and `defaults` describe plug-ins."""
    expected = first = None
    for path in cpu_paths():
        unit = inspect(problem, entry, n, path=path, **options)
        if expected is None:
            first, expected = unit, recompute(model_of(problem, unit, kind), entry, unit, defaults)
        for name in DRAWS & unit.keys():
            assert np.array_equal(unit[name], first[name]), f"{name} differs on {path}"
        assert_agree(unit, expected, within, path)
        assert unit["tolerance"] <= 1e-8
    return unit
