"""The Python package. docs/python.md has its three-panel figure, which test_docs.py draws."""

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pandas
import pytest
import saddlesweep
from analysed import stored
from harness import PROGRAM, ROOT, records, run_sweep, write_sweep
from matplotlib.figure import Figure

SWEEP = {
    "problem": {"name": "quadratic", "dim": 3, "shift": [0, 1]},
    "n": np.array([8, 16, 32]),
    "seeds": 12,
    "algorithms": ["esp", {"name": "gda", "label": "-x; $(y)", "max_n": 16}],
}


@pytest.fixture(scope="module", autouse=True)
def program():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SADDLESWEEP_PROGRAM", str(PROGRAM))
        yield


@pytest.fixture(scope="module")
def study(tmp_path_factory, program):
    """The path of a file whose name could pass for an option, and what it holds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("study"))
        patch.setenv("PMI_SIZE", "4")  # as in a notebook that a launcher has started
        patch.setenv("PMI_RANK", "0")
        results = saddlesweep.run(SWEEP, "-out.h5", set={"seeds": np.int64(10)}, quiet=True)
        assert [path.name for path in Path().iterdir() if "sweep" in path.name] == []
        return Path("-out.h5").resolve(), results


def test_calls_give_what_the_commands_do(study, monkeypatch):
    path, results = study
    monkeypatch.chdir(path.parent)
    np.testing.assert_array_equal(results["risk"], stored("-out.h5", "risk"))
    np.testing.assert_array_equal(results["weak_risk"], stored("-out.h5", "weak_risk"))
    assert results.sizes["seed"] == 10

    where = {"algorithm": "-x; $(y)", "n": [8, 16]}
    frame = saddlesweep.table("-out.h5", measure=["risk", "strong_risk"], where=where)
    assert list(frame["n"]) == [8, 16] * 4 and frame["more_seeds"].dtype == float
    expected = results["risk"].sel(where).mean("seed")
    np.testing.assert_allclose(frame["value"][:4], expected.values.ravel())
    rates = saddlesweep.fit("-out.h5", min_n=8, statistic="median", where="algorithm=esp")
    same = records("fit", "./-out.h5", "--min-n=8", "--statistic=median", "--where=algorithm=esp")
    assert list(rates["verdict"]) == [row["verdict"] for row in same]
    assert "B" in set(saddlesweep.bounds("-out.h5", delta=0.1)["part"])
    assert "\\toprule" in saddlesweep.table("-out.h5", columns="n", format="latex")


def test_where_takes_xarrays_own_values(study):
    path, results = study
    where = {"algorithm": results.algorithm[0], "shift": results["shift"][1], "n": results.n[1:]}
    frame = saddlesweep.table(path, where=where)
    assert frame[list(where)].values.tolist() == [["esp", 1, 16], ["esp", 1, 32]]


def test_units_that_are_not_done_or_are_torn_are_masked_and_warned_of():
    gda = {"name": "gda", "step": 1e308, "iterations": 9}
    problem = {"name": "quadratic", "dim": 2, "shift": 9}
    run_sweep({**SWEEP, "n": [8, 16, 32], "problem": problem, "algorithms": ["esp", gda]})
    with h5py.File("out.h5", "r+") as file:
        file["risk"][0, 1, 3] = 99
    results = saddlesweep.load("out.h5")
    assert np.isfinite(stored("out.h5", "seconds")).all()
    assert list(results["seconds"].isnull().sum(["n", "seed"])) == [1, 36]
    assert results["status"][0, 1, 3] == 0
    for measure in "risk", "weak_risk":
        with pytest.warns(UserWarning) as said:
            frame = saddlesweep.table("out.h5", measure=measure)
        assert "36 diverged" in str(said[0].message)
        means = results[measure].mean(set(results[measure].dims) & {"seed"})
        np.testing.assert_allclose(means.values.ravel(), frame["value"])
    assert list(frame["value"][:3].isna()) == [False, True, False]


def test_a_dataframe_is_read_as_its_file_is():
    rows = np.random.default_rng(0).normal(size=(30, 2))
    frame = pandas.DataFrame({"a, b": rows[:, 0], "site": ['"x"', "y,é", "z"] * 10,
                              "label": rows.sum(axis=1) > 0}, index=range(100, 130))
    frame.to_csv("rows.csv", index=False)
    frame[:9].to_csv("test.csv", index=False)
    sweep = {"n": 10, "seeds": 2, "measures": ["risk", "test_risk"], "algorithms": ["esp"]}
    problem = {"name": "classifier", "data": frame, "test": frame[:9]}
    results = saddlesweep.run({**sweep, "problem": problem}, "frames.h5", quiet=True)
    path = run_sweep({**sweep, "problem": {**problem, "data": "rows.csv", "test": "test.csv"}})
    for measure in sweep["measures"]:
        np.testing.assert_array_equal(results[measure], stored(path, measure))

    numbers = pandas.DataFrame(np.c_[np.arange(30) % 7, rows[:, 1], rows[:, 0] > 0])
    sweep, problem = {**sweep, "measures": ["risk"]}, {"name": "classifier"}
    results = saddlesweep.run({**sweep, "problem": {**problem, "data": [frame, numbers]}}, "two.h5")
    assert results["problem_rows"].values.ravel().tolist() == [30, 30]
    with pytest.raises(saddlesweep.Error, match="add_prefix"):
        saddlesweep.run({**sweep, "problem": {**problem, "data": numbers[[2, 0]]}}, "bad.h5")


def test_a_text_of_several_lines_arrives_as_it_is():
    """A refusal shows that without a compilation."""
    define = """
        # it's "η" \\ 2
        min w[dim]
        f = (w's
    \t     - target)^2 + oops
    """
    problem = {"data": pandas.DataFrame({"a": [1, 2], "target": [0.5, 2]}), "define": define}
    with pytest.raises(saddlesweep.Error, match="line 4 of define: 'oops'") as caught:
        saddlesweep.run({"problem": problem, "n": 2, "seeds": 1, "algorithms": ["esp"]}, "out.h5")
    assert str(caught.value).splitlines()[1].endswith("- target)^2 + oops")


@pytest.mark.heavy
def test_ctrl_c_lets_the_ranks_save_their_work():
    """A terminal sends it to the whole process group, and so to mpirun too."""
    sgda = {"name": "sgda", "iterations": 1e13}
    write_sweep({"problem": "logistic", "n": 50, "seeds": 32, "algorithms": [sgda]})
    script = "import saddlesweep; saddlesweep.run('sweep.yaml', ranks=2, checkpoint_every='1h')"
    with subprocess.Popen(
        [sys.executable, "-c", script], env={**os.environ, "PYTHONPATH": str(ROOT / "analysis")},
        stderr=subprocess.PIPE, text=True, start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A shell's & ignores it.
    ) as python:
        while not Path("sweep.h5").exists() and python.poll() is None:
            time.sleep(0.02)
        time.sleep(0.2)
        os.killpg(python.pid, signal.SIGINT)
        said = python.communicate(timeout=60)[1]
    assert "stopped by SIGUSR1" in said and "KeyboardInterrupt" in said
    assert list(Path("sweep.h5.checkpoints").iterdir())


def test_errors_carry_the_programs_message(monkeypatch):
    with pytest.raises(saddlesweep.Error, match="quadratik") as caught:
        saddlesweep.run({**SWEEP, "problem": "quadratik"}, "out.h5")
    assert caught.value.status == 2
    with pytest.raises(saddlesweep.Error, match="no option '--colour"):
        saddlesweep.fit("out.h5", colour="red")
    monkeypatch.setenv("SADDLESWEEP_PROGRAM", "./absent")
    with pytest.raises(saddlesweep.Error, match="cannot find ./absent"):
        saddlesweep.fit("out.h5")


@pytest.mark.filterwarnings("ignore:in some series")
def test_plot_draws_into_the_users_axes(study):
    path, results = study
    left, right, below = Figure().subplots(1, 3)
    options = {"measure": "strong_risk", "where": {"algorithm": "esp"}, "curve": "1/n"}
    saddlesweep.plot(path, ax=left, labels={"esp": "ERM", "1/n": "ours"}, **options)
    lines = {line.get_label().split(", slope")[0]: line for line in left.lines}
    expected = results["strong_risk"].sel(algorithm="esp", shift=1).mean("seed")
    np.testing.assert_allclose(lines["ERM, shift=1"].get_ydata(), expected)
    assert "ours" in lines and left.get_yscale() == "log" and not right.lines

    saddlesweep.plot(path, ax=right, against="shift", where={"n": 8})
    assert right.get_xlim()[0] < 0 and right.get_xscale() == "linear"
    saddlesweep.plot(path, ax=below, measure="empirical_risk", where={"shift": 0})
    expected = results["empirical_risk"].sel(algorithm="esp", shift=0).mean("seed")
    assert (expected < 0).all() and below.get_ylabel() == "mean empirical risk"
    np.testing.assert_allclose(below.lines[0].get_ydata(), expected)
    with pytest.raises(saddlesweep.Error, match="2 figures"):
        saddlesweep.plot(path, ax=right, measure=["risk", "plain_error"])


@pytest.mark.heavy
@pytest.mark.skipif(not all(map(importlib.util.find_spec, ["pip", "wheel"])), reason="needs pip")
def test_pip_installs_it_with_the_programs_version():
    shutil.copytree(ROOT / "analysis", "analysis")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--target", "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "./analysis"], check=True)
    version = subprocess.check_output([PROGRAM, "--version"], text=True).split()[1]
    assert Path(f"site/saddlesweep-{version}.dist-info").exists()
    modules = {path.name for path in (ROOT / "analysis/saddlesweep").glob("*.*")}
    assert modules == {path.name for path in Path("site/saddlesweep").glob("*.*")}
