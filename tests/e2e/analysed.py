"""What the tests of fit, table, bounds and plot share."""

import csv

import h5py
from harness import records, run_sweep

SMALL = {"name": "quadratic", "dim": 5, "radius": 2, "noise": "sign"}


def small_run(algorithms, n=(16, 32, 64, 128), seeds=50, problem=None, **more):
    problem = {**SMALL, **(problem or {})}
    sweep = {"problem": problem, "n": list(n), "seeds": seeds, "algorithms": algorithms, **more}
    return run_sweep(sweep)


def only(rows, /, **wanted):
    (row,) = [row for row in rows if wanted.items() <= row.items()]
    return row


def stored(path, name):
    with h5py.File(path) as file:
        return file[name][...]


def fit(path, measure, *options, statistic="mean", **wanted):
    rows = records("fit", path, "--measure", measure, "--statistic", statistic, *options)
    return only(rows, **wanted)


def table(path, measure, *options):
    return records("table", path, "--measure", measure, *options)


def read_csv(path):
    with open(path) as file:
        return list(csv.DictReader(file))
