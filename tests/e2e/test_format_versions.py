"""Every later version must open the files of each format version, and continue them.

Each result.h5 was made by `saddlesweep run sweep.yaml --shard 0/2`. If a test here fails,
mend the program and not the file: users have files like it.
"""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from harness import records, run_sweep, saddlesweep, write_sweep
from stored import exported, load

HERE = Path(__file__).parent
TABLE = {"name": "logistic", "data": "relabel.csv", "scale": "unit"}


@pytest.fixture(params=[1, 2, 3])
def path(request):
    return HERE / f"format{request.param}/result.h5"


def test_it_opens_whole(path):
    rows = records("status", path, expect=None)
    assert [(row["done"], row["pending"], row["skipped"]) for row in rows] == [(8, 0, 0), (4, 0, 4)]
    risks = [float(row["risk"] or "nan") for row in exported(path)]
    assert np.array_equal(risks, load(path).risk.values.ravel(), equal_nan=True)


def test_it_continues_as_the_same_experiment(path):
    shutil.copyfile(path, "out.h5")
    for out in ["out.h5", "fresh.h5"]:
        saddlesweep("run", path.with_name("sweep.yaml"), "-o", out)
    old, grown, fresh = load(path), load("out.h5"), load("fresh.h5")
    of_units = [name for name in old.attrs["measures"].split() if "seed" in old[name].dims]
    xarray.testing.assert_equal(grown[of_units].sel(seed=old.seed), old[of_units])
    assert old.attrs["history"] in grown.attrs["history"]

    # A seed still draws the same sample, though this CPU may round in another way.
    measures = ["status", "x", "plain_error", "argument_stability", "weak_risk"]
    xarray.testing.assert_allclose(grown[measures], fresh[measures], rtol=0, atol=1e-8)


def test_it_gains_measures_and_replays(path):
    shutil.copyfile(path, "out.h5")
    more = ["--set", "replays=3", "--set", "measures=[gradient_norm, worst_stability]"]
    saddlesweep("run", path.with_name("sweep.yaml"), "-o", "out.h5", *more)
    saddlesweep("run", write_sweep(load("out.h5").attrs["sweep"]), "-o", "fresh.h5")
    old, grown, fresh = load(path), load("out.h5"), load("fresh.h5")
    kept = ["x", "risk", "trace_risk", "argument_stability"]
    xarray.testing.assert_equal(grown[kept].sel(seed=old.seed, replay=old.replay), old[kept])
    added = ["gradient_norm", "worst_stability", "argument_stability", "trace_argument_stability"]
    xarray.testing.assert_allclose(grown[added], fresh[added], rtol=0, atol=1e-8)
    saddlesweep("status", "out.h5")


def on_the_table(name=None, **keys):
    shutil.copy(HERE / "format1/relabel.csv", ".")
    if name:
        shutil.copyfile(HERE / name, "out.h5")
    return {"problem": TABLE, "n": 10, "seeds": 4, "algorithms": ["esp"], **keys}


@pytest.mark.parametrize("keys", [{"n": 40}, {"n": 20, "algorithms": ["gda"]}])
def test_units_of_another_label_are_not_joined(keys):
    """Release 0.1.0 took the last column for the label, and not the one called `class`."""
    sweep = on_the_table("format1/relabel.h5", seeds=8, **keys)
    said = saddlesweep("run", write_sweep(sweep), "-o", "out.h5", expect=2).stderr
    assert "other rows" in said
    assert Path("out.h5").read_bytes() == (HERE / "format1/relabel.h5").read_bytes()
    new = run_sweep(sweep, out="new.h5")
    assert "which rows" in saddlesweep("merge", "out.h5", new, "-o", "both.h5", expect=2).stderr


def test_measures_that_a_merge_left_out_are_filled_in():
    """Release 0.2.0 merged all the measures of the even seeds with the `risk` of the odd ones."""
    sweep = on_the_table("format2/holes.h5", replays=0)
    assert load("out.h5").plain_error.isnull().sum() == 2
    filled = load(run_sweep({**sweep, "measures": ["plain_error"]}))
    fresh = load(run_sweep(filled.attrs["sweep"], out="fresh.h5"))
    for name in "plain_error", "strong_risk", "unseen_accuracy":
        xarray.testing.assert_allclose(filled[name], fresh[name], rtol=0, atol=1e-8)
    saddlesweep("merge", "out.h5", "fresh.h5", "-o", "both.h5")


@pytest.mark.parametrize("has_hash", [True, False])
def test_a_file_without_outputs_knows_its_rows_too(has_hash):
    sweep = on_the_table(keep_solutions=False, problem={**TABLE, "label": "survived"})
    with h5py.File(run_sweep(sweep), "r+") as file:
        if not has_hash:
            file["problem_rows_hash"][...] = np.nan
    shutil.copy("out.h5", "misread.h5")
    run_sweep({**sweep, "seeds": 5})
    with h5py.File("misread.h5", "r+") as file:  # as if another release had chosen that label
        file.attrs["sweep"] = file.attrs["sweep"].replace("  label: survived\n", "")
    other = write_sweep({**sweep, "problem": TABLE, "seeds": 5})
    assert "other rows" in saddlesweep("run", other, "-o", "misread.h5", expect=2).stderr


def test_dro_goes_on_with_its_old_steps_and_the_old_meaning_of_primal_risk():
    """Release 0.2.0 took the sup over y at the stored eta, and not the least over eta."""
    shutil.copyfile(HERE / "format2/dro.h5", "out.h5")
    old = load("out.h5")
    with h5py.File("out.h5", "r+") as file:
        file["status"][..., 1] = 0
    sweep = {"problem": {"name": "dro", "dim": 2, "rows": 20}, "n": 5, "seeds": 2, "replays": 0,
             "measures": ["primal_risk"], "algorithms": [{"name": "sgda", "iterations": 10}]}
    xarray.testing.assert_allclose(load(run_sweep(sweep)).primal_risk, old.primal_risk, rtol=1e-8)
    new = run_sweep(load("out.h5").attrs["sweep"], out="new.h5")
    assert (load(new).primal_risk < old.primal_risk).all()
    assert "definition" in saddlesweep("merge", "out.h5", new, "-o", "both.h5", expect=2).stderr
