"""Every later version must open a file of format version 1, and continue it.

The file was made by `saddlesweep run sweep.yaml --shard 0/2 -o result.h5`. If a test here fails,
mend the program and not the file: users have files like it.
"""

import shutil
from pathlib import Path

import numpy as np
import xarray
from harness import records, saddlesweep
from stored import exported, load

FOLDER = Path(__file__).parent / "format1"
OLD = FOLDER / "result.h5"


def test_it_opens_whole():
    rows = records("status", OLD, expect=None)
    assert [(row["done"], row["pending"], row["skipped"]) for row in rows] == [(8, 0, 0), (4, 0, 4)]
    risks = [float(row["risk"] or "nan") for row in exported(OLD)]
    assert np.array_equal(risks, load(OLD).risk.values.ravel(), equal_nan=True)


def test_it_continues_as_the_same_experiment():
    shutil.copyfile(OLD, "out.h5")
    for path in ["out.h5", "fresh.h5"]:
        saddlesweep("run", FOLDER / "sweep.yaml", "-o", path)
    old, grown, fresh = load(OLD), load("out.h5"), load("fresh.h5")
    of_units = [name for name in old.attrs["measures"].split() if "seed" in old[name].dims]
    xarray.testing.assert_equal(grown[of_units].sel(seed=old.seed), old[of_units])
    assert old.attrs["history"] in grown.attrs["history"]

    # A seed still draws the same sample, though this CPU may round in another way.
    measures = ["status", "x", "plain_error", "argument_stability", "weak_risk"]
    xarray.testing.assert_allclose(grown[measures], fresh[measures], rtol=0, atol=1e-8)
