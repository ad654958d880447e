"""Other programs read a result file, and find in it what the docs promise."""

import csv
import shutil
import subprocess
import sys

import h5py
import numpy as np
import pytest
import xarray
from harness import ROOT, run_sweep, saddlesweep, write_sweep
from stored import SWEEP, exported, load, run

UNIT = ("algorithm", "mu", "n", "seed")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("result"))
        return run_sweep(SWEEP, ranks=2).resolve()


def output_of(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return subprocess.run([program, *arguments], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_xarray_finds_named_dimensions(path, engine):
    results = xarray.load_dataset(path, engine=engine)
    assert results.risk.dims == results.status.dims == UNIT
    assert results.weak_risk.dims == UNIT[:-1]
    assert results.problem_beta.dims == ("mu", "n")
    for name, last in [("x", "x_index"), ("uniform_stability", "replay"), ("trace_risk", "point")]:
        assert results[name].dims == (*UNIT, last)
    assert (results.status.sel(algorithm="gda", mu=0.5) == 1).all()
    assert set(results.dims) == {*UNIT, "replay", "point", "x_index", "y_index"}
    skipped = results.sel(algorithm="sgda", n=8)
    assert (skipped.status == 4).all() and skipped.risk.isnull().all() and skipped.x.isnull().all()
    assert all(v.attrs["long_name"] for v in results.variables.values())
    assert all(v.dtype.itemsize <= 4 for v in results.variables.values() if v.dtype.kind in "iu")


def test_h5py_finds_a_scale_on_every_axis(path):
    with h5py.File(path) as file:
        assert [axis[0].name for axis in file["y"].dims] == [f"/{d}" for d in (*UNIT, "y_index")]
        assert list(file["algorithm"].asstr()) == ["gda", "sgda"]
        assert file.attrs["format_version"] == 3
        assert f"saddlesweep {file.attrs['version']} " in saddlesweep("--version").stdout


def test_ncdump_prints_all_of_it(path):
    text = output_of("ncdump", path)
    assert "double risk(algorithm, mu, n, seed) ;" in text
    assert 'algorithm = "gda", "sgda" ;' in text


@pytest.mark.parametrize("program, script", [(sys.executable, "load.py"), ("Rscript", "load.R")])
def test_the_examples_give_the_mean_error(path, program, script):
    rows = csv.DictReader(output_of(program, ROOT / "analysis" / script, path).splitlines())
    found = {(r["algorithm"], float(r["mu"]), int(r["n"])): float(r["plain_error"]) for r in rows}
    with h5py.File(path) as file:
        means = np.abs(file["plain_error"][:]).mean(axis=-1)
    assert len(found) == 6
    assert found["gda", 1, 8] == pytest.approx(means[0, 1, 1], rel=1e-12)
    assert found["sgda", 0.5, 4] == pytest.approx(means[1, 0, 0], rel=1e-12)


def test_constants_and_settings_are_those_of_each_cell():
    problem = {"name": "quadratic", "dim": 2, "mu": "1/n", "radius_x": 3, "radius_y": 4}
    entry = {"name": "sgda", "step": "1/(n+t)", "step_y": 0.25, "iterations": "3*n", "batch": 2}
    results = load(run(problem=problem, algorithms=[entry, "esp"]))
    assert list(results.problem_mu) == [1 / 4, 1 / 8]
    expected = {
        "problem_radius_x": 3, "problem_radius_y": 4, "problem_dim": 2, "problem_rows": np.inf,
        "algorithm_iterations": 24, "algorithm_step_first": 1 / 9, "algorithm_step_last": 1 / 32,
        "algorithm_step_y_last": 0.25, "algorithm_step_is_constant": 0, "algorithm_batch": 2,
        "algorithm_step_y": 0.25,
    }
    cell = results.sel(algorithm="sgda", n=8)
    assert {name: cell[name].item() for name in expected} == expected
    assert results.algorithm_step_first.sel(algorithm="esp").isnull().all()


def test_the_stored_sweep_runs_as_the_same_experiment(path):
    shutil.copy(path, "out.h5")
    run_sweep(load(path).attrs["sweep"])
    xarray.testing.assert_identical(load("out.h5"), load(path))


def test_a_file_may_have_no_replays_trace_or_solutions():
    results = load(run(replays=0, trace=0, keep_solutions=False))
    assert not {"x", "weak_risk", "weak_seeds", "replay", "point"} & set(results.variables)
    assert results.risk.sel(algorithm="gda").notnull().all()
    saddlesweep("status", "out.h5")


def test_an_axis_of_words_has_text_coordinates():
    results = load(run(problem={"name": "quadratic", "dim": 2, "noise": ["sign", "gaussian"]}))
    assert list(results.noise) == ["sign", "gaussian"]
    assert {row["noise"] for row in exported("out.h5", "--where", "noise=sign")} == {"sign"}


def test_a_compressed_copy_can_be_read_and_continued(path):
    output_of("nccopy", "-F", "risk,1,1", path, "out.h5")
    assert load("out.h5").risk.encoding["zlib"]
    assert exported("out.h5") == exported(path)
    run_sweep(SWEEP, ranks=2)
    xarray.testing.assert_equal(load("out.h5"), load(path))
    assert not load("out.h5").risk.encoding.get("zlib")


def inspect(*options, expect=0):
    unit = ["--algorithm", "sgda", "--n", 4, "--seed", 3, "--set", "problem.mu=1", "-o", "unit.h5"]
    return saddlesweep("inspect", write_sweep(SWEEP), *unit, *options, expect=expect)


def test_inspect_saves_the_unit_that_run_stored(path):
    inspect()
    unit = xarray.load_dataset("unit.h5", engine="netcdf4")
    stored = load(path).sel(algorithm="sgda", mu=1, n=4, seed=3)
    assert unit["sample"].shape == (4, 3) and unit.replacement.shape == (2, 3)
    assert unit.indices.shape == (20,) and unit.x.shape == (3, 3)
    assert np.array_equal(unit.x[0], stored.x) and np.array_equal(unit.y[0], stored.y)
    for name in ["status", "strong_risk", "argument_stability", "trace_risk"]:
        assert np.array_equal(unit[name], stored[name])


def test_inspect_replaces_a_file_only_when_told():
    inspect()
    assert "--overwrite" in inspect("--seed", 4, expect=2).stderr
    before = load("unit.h5")
    inspect("--overwrite", "--algorithm", "gda", "--set", "replays=0")
    after = load("unit.h5")
    assert before["sample"].equals(after["sample"])
    assert after.indices.size == after.replaced.size == 0
    assert "double sample(row, z_index)" in output_of("ncdump", "unit.h5")
