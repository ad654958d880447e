"""What the tests of result files share."""

import csv
import io

import xarray
from harness import run_sweep, saddlesweep

SWEEP = {
    "problem": {"name": "quadratic", "dim": 3, "mu": [0.5, 1]},
    "n": [4, 8],
    "seeds": 5,
    "replays": 2,
    "trace": 3,
    "algorithms": ["gda", {"name": "sgda", "iterations": 20, "max_n": 4}],
}


def run(out="out.h5", *options, expect=0, **changes):
    return run_sweep({**SWEEP, **changes}, *options, out=out, expect=expect)


def load(path):
    return xarray.load_dataset(path, engine="netcdf4")  # ten times as quick as h5netcdf


def assert_same_results(found, expected):
    """To the bit, but for the time taken and the checksum that covers it."""
    xarray.testing.assert_equal(*(d.drop_vars(["seconds", "checksum"]) for d in (found, expected)))


def exported(path, *options):
    text = saddlesweep("export", path, *options).stdout
    return list(csv.DictReader(io.StringIO(text)))
