"""What goes wrong with files gets one clear message, and costs no stored result."""

import fcntl
import os
import resource
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest
from harness import JOBS, command, records, saddlesweep, write_sweep
from stored import SWEEP, assert_same_results, exported, load, run


def edit(change):
    def apply(path):
        with h5py.File(path, "r+") as file:
            change(file)

    return apply


def make_foreign(path):
    with h5py.File(path, "w") as file:
        file["weights"] = [1, 2, 3]


SPOILERS = {
    "truncated": lambda path: os.truncate(path, path.stat().st_size - 100),
    "not an HDF5 file": lambda path: path.write_text("my notes"),
    "not the result of a saddlesweep run": make_foreign,
    "format version 4": edit(lambda file: file.attrs.modify("format_version", 4)),
    "'risk' cannot be read": edit(lambda file: file.pop("risk")),
}


def refusal(*arguments):
    lines = saddlesweep(*arguments, expect=2).stderr.splitlines()
    assert len(lines) == 1, lines
    return lines[0]


@pytest.mark.parametrize("cause", SPOILERS)
def test_an_unusable_file_is_named_and_left_alone(cause):
    path = run()
    SPOILERS[cause](path)
    before = path.read_bytes()
    assert cause in refusal("status", path)
    assert cause in refusal("merge", path, "-o", "merged.h5")
    assert cause in refusal("run", "sweep.yaml", "-o", path)
    assert path.read_bytes() == before and len(list(Path().iterdir())) == 2


def test_a_missing_file_or_folder_is_named():
    assert "out.h5: No such file" in refusal("export", "out.h5")
    assert "no/out.h5: No such file" in refusal("run", write_sweep(SWEEP), "-o", "no/out.h5")
    assert "not an ordinary file" in refusal("run", "sweep.yaml", "-o", ".")


@pytest.mark.parametrize("name", ["sweep.yaml", "rows", "svrg.c", "link"])
def test_not_even_overwrite_replaces_an_input(name):
    shutil.copy(JOBS / "svrg.c", ".")
    Path("rows").write_text("1 1:2\n0 1:3\n")
    Path("link").symlink_to("rows")
    problem = {"name": "logistic", "data": "rows"}
    sweep = write_sweep({**SWEEP, "problem": problem, "algorithms": [{"plugin": "svrg.c"}]})
    before = Path(name).read_bytes()
    assert "is an input" in refusal("run", sweep, "-o", name, "--overwrite", "--quiet")
    assert Path(name).read_bytes() == before


def tear(name):
    with h5py.File("out.h5", "r+") as file:
        file[name][0, 1, 0, 2] = 1 if name == "status" else 0.5


@pytest.mark.parametrize("name", ["risk", "uniform_stability", "trace_risk", "x"])
def test_a_torn_unit_is_never_read_and_is_run_again(name):
    before = load(run())
    tear(name)
    if name != "x":  # Commands that only read do not look at the solutions.
        assert [row["pending"] for row in records("status", "out.h5", expect=75)] == [1, 0]
        torn = [row for row in exported("out.h5") if row["status"] == "pending"]
        assert [(r["mu"], r["n"], r["seed"], r["risk"]) for r in torn] == [("1", "4", "2", "")]
    assert_same_results(load(run()), before)


def test_a_sorted_copy_does_not_pass_one_unit_for_another():
    before = load(run(algorithms=["gda"]))
    before.sortby("n", ascending=False).to_netcdf("out.h5", engine="h5netcdf")
    assert [row["done"] for row in records("status", "out.h5", expect=75)] == [0]
    assert_same_results(load(run(algorithms=["gda"])), before)


def test_a_status_without_its_unit_counts_for_nothing():
    run()
    with h5py.File("out.h5", "r+") as file:
        file["status"][1, 0, 1, 0] = 1
    assert [row["done"] for row in records("status", "out.h5", expect=75)] == [20, 10]


def test_torn_weak_measures_are_never_read_and_are_computed_again():
    before = load(run())
    with h5py.File("out.h5", "r+") as file:
        file["weak_error"][0, 0, 0] = 0.5
    cells = exported("out.h5", "--table", "cells", "--where", "algorithm=gda")
    assert [bool(cell["weak_error"]) for cell in cells] == [False, True, True, True]
    assert_same_results(load(run()), before)


def test_a_second_writer_is_refused_but_not_a_reader():
    path = run()
    with open("out.h5.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another saddlesweep" in refusal("run", "sweep.yaml", "-o", path, "--overwrite")
        assert "another saddlesweep" in refusal("merge", path, "-o", path, "--overwrite")
        saddlesweep("status", path)
    run()  # The lock file of a killed run is no obstacle.


def test_a_file_too_large_for_its_disk_is_refused_at_once():
    if shutil.disk_usage(".").free > 5e13:
        pytest.skip("this disk might hold it")
    before = run(trace=1000, seeds=1).read_bytes()
    huge = write_sweep({**SWEEP, "trace": 1000, "seeds": 10**7, "n": list(range(4, 24))})
    done = saddlesweep("run", huge, "-o", "out.h5", expect=1)
    assert "MB free" in done.stderr and Path("out.h5").read_bytes() == before


@pytest.mark.parametrize("limit", [20_000, 1_000_000])
def test_running_out_of_quota_midway_leaves_the_old_file_whole(limit):
    before = run().read_bytes()
    os.mkfifo("pipe")
    grow = subprocess.Popen(
        command("run", "pipe", "-o", "out.h5", "--set", "seeds=400", "--quiet"),
        restore_signals=False,  # Python ignores SIGXFSZ, so the write fails as under a quota.
        stderr=subprocess.PIPE,
        text=True,
    )
    # This opens only once MPI has made its own files, which would be past the limit.
    with open("pipe", "w") as pipe:
        resource.prlimit(grow.pid, resource.RLIMIT_FSIZE, (limit, limit))
        pipe.write(Path("sweep.yaml").read_text())
    assert grow.communicate()[1] == "saddlesweep: cannot write out.h5: File too large\n"
    assert grow.returncode == 1
    assert Path("out.h5").read_bytes() == before and len(list(Path().glob("out.h5*"))) == 1


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_folder_is_refused_and_can_be_read():
    run()
    Path().chmod(0o500)
    assert "Permission denied" in refusal("run", "sweep.yaml", "-o", "out.h5")
    saddlesweep("status", "out.h5")
    Path().chmod(0o700)


def test_units_of_another_reading_of_the_data_are_not_mixed_in():
    sweep = write_sweep({"problem": {"name": "auc", "dim": 3, "rows": 20}, "n": 5, "seeds": 2,
                         "algorithms": ["esp"]})
    saddlesweep("run", sweep, "-o", "out.h5")
    with h5py.File("out.h5", "r+") as file:
        file["problem_dim"][...] = 4
    assert "other rows" in refusal("run", sweep, "-o", "out.h5", "--quiet", "--set", "seeds=3")
