"""What a sweep file may say, how it may be saved, and what is refused."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import xarray
from harness import records, run_sweep, saddlesweep, write_sweep

PLAIN = """\
problem:
  name: quadratic
  dim: 3
  mu: [0.1, 1]
n: [10, 1000]
seeds: 2
algorithms:
  - esp
  - name: gda
    step: 1/(mu*(t+100))
    iterations: 20
"""
AS_DICTIONARY = {
    "algorithms": ["esp", {"iterations": 20.0, "name": "gda", "step": "1/(mu*(t+100))"}],
    "n": [1000, 10],
    "problem": {"mu": [0.1, 1.0], "dim": 3, "name": "quadratic", "shift": None},
    "seeds": [1, 0],
}
ROWS = "1 1:0.5 2:1\n-1 1:1 2:-1\n1 1:-0.25 2:2\n-1 2:-3\n"


def load(path):
    return xarray.load_dataset(path)


def refusal(text, *options):
    Path("sweep.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return saddlesweep("plan", "sweep.yaml", *options, expect=2).stderr


def test_every_way_of_saving_gives_the_same_results():
    expected = load(run_sweep(PLAIN))
    spelled = PLAIN.upper().replace("(T+100)", "(t + 1e2)").replace("1000", "1_000")
    for saved in [
        ("\ufeff" + PLAIN.replace("\n", "\r\n")).encode(),
        PLAIN.encode("utf-16"),
        PLAIN.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        f"# Größe\n---\n{spelled}---\n".encode(),
        json.dumps(AS_DICTIONARY, indent="\t").encode(),
        json.dumps(AS_DICTIONARY, separators=(",", ":")).encode(),
        expected.attrs["sweep"].encode(),
    ]:
        Path("saved.yaml").write_bytes(saved)
        saddlesweep("run", "saved.yaml", "--overwrite")
        xarray.testing.assert_equal(load("saved.h5").x, expected.x)


def test_labels_come_back_as_they_were_written():
    labels = ["\N{MATHEMATICAL ITALIC SMALL ETA} = 1", r"\uD835\uDF02", "null", "step", "- a: #'\""]
    entries = [{"name": "gda", "label": label, "step": i + 1} for i, label in enumerate(labels)]
    sweep = {"problem": "quadratic", "n": 2, "seeds": 1, "algorithms": entries}
    run_sweep(sweep)
    grown = load(run_sweep({**sweep, "algorithms": ["esp"]}))
    assert list(grown.algorithm) == ["esp", *labels]


def test_lists_and_ranges_make_axes_and_labels():
    result = load(
        run_sweep(
            """
            problem:
              name: quadratic
              dim: {from: 1, to: 2, points: 5}
              mu: [1/n, 2]
              coupling: [0, {from: 0.001, to: 1, points: 3}]
              shift: {from: -0.3, to: 0.6, points: 4, spacing: linear}
            n: {from: 1, to: 10, points: 9}
            seeds: [7, {from: 2, to: 3}]
            replays: 0
            keep_solutions: no
            algorithms:
              - &short {name: eg, batch: [Full, 4], step: [1/T, 1/t], iterations: 1}
              - {<<: *short, name: [gda, ogda], batch: 1, step: 0.5, min_n: 10}
            """
        )
    )
    assert list(result.algorithm) == [
        "eg(step=1/T,batch=full)",
        "eg(step=1/T,batch=4)",
        "eg(step=1/t,batch=full)",
        "eg(step=1/t,batch=4)",
        "gda",
        "ogda",
    ]
    assert set(result.status.dims) == {"algorithm", "dim", "mu", "coupling", "shift", "n", "seed"}
    assert list(result["dim"]) == [1, 2] and list(result.mu) == ["1/n", "2"]
    assert list(result["shift"]) == [-0.3, 0, 0.3, 0.6] and list(result.seed) == [2, 3, 7]
    np.testing.assert_allclose(result.coupling, [0, *np.geomspace(0.001, 1, 3)], rtol=1e-11)
    np.testing.assert_array_equal(result.n, np.unique(np.geomspace(1, 10, 9).round()))
    assert ((result.status.sel(algorithm="gda") == 4) == (result.n < 10)).all()


def test_a_default_follows_its_key_through_a_list():
    def outputs(problem, entry, out):
        entry = {"name": "gda", "iterations": 5, **entry}
        sweep = {"problem": {"name": "quadratic", **problem}, "algorithms": [entry]}
        return load(run_sweep({**sweep, "n": 5, "seeds": 1}, out=out)).y

    listed = outputs({"mu": [3, 2]}, {"step": [0.3, 0.2]}, "listed.h5")
    spelled = outputs({"mu_x": 2, "mu_y": 2}, {"step": 0.2, "step_y": 0.2}, "spelled.h5")
    np.testing.assert_array_equal(listed.sel(mu=2, algorithm="gda(step=0.2)"), spelled[0])


def test_set_is_the_same_as_editing_the_file():
    changes = ["problem.mu=2", "Problem.DIM=null", "n=[4,6]", "trace.points=3"]
    changes += ["algorithms.gda.label=v1.2", "algorithms.ESP.regularization=[0, 1/n]"]
    overridden = load(run_sweep(PLAIN, *(f"--set={change}" for change in changes)))
    edited = PLAIN.replace("[0.1, 1]", "2").replace("  dim: 3\n", "").replace("10, 1000", "4, 6")
    edited = edited.replace("- esp", "- {name: esp, regularization: [0, 1/n]}")
    edited += "    label: v1.2\ntrace: 3\n"
    assert overridden.attrs["sweep"] == load(run_sweep(edited, out="edited.h5")).attrs["sweep"]


@pytest.mark.parametrize(
    "old, new, line, cause",
    [
        ("seeds:", "seed:", 6, "unknown key 'seed'; the nearest is 'seeds'"),
        ("iterations:", "iters:", 11, "the nearest is 'iterations'"),
        ("- name", "- nmae", 9, "it has the keys 'nmae'"),
        ("quadratic", "quadratc", 2, "the nearest is 'quadratic'"),
        ("- esp", "- {name: esp, step: 1}", 8, "unknown key 'step'"),
        ("dim: 3", "dim: 3\n  Dim: 4", 4, "'Dim' is given twice"),
        ("- esp", "- gda", 9, "two algorithms have the label 'gda'"),
        ("[0.1, 1]", "[0.1, 1e-1]", 4, "mu has the value 1e-1 twice"),
        ("[10, 1000]", "[1e3, 1000]", 5, "n has the value 1000 twice"),
        ("seeds: 2", "seeds: [3, {from: 0, to: 5}]", 6, "seeds has the value 3 twice"),
        ("seeds: 2\n", "", 1, "'seeds' is missing"),
        ("dim: 3", "dim:", 3, "dim has no value"),
        ("dim: 3", "dim: 2.5", 3, "whole number"),
        ("dim: 3", "noise: pink", 3, "gaussian or sign"),
        ("[0.1, 1]", "0,1", 4, "comma"),
        ("[0.1, 1]", "[]", 4, "empty list"),
        ("[0.1, 1]", "1/t", 4, "'t' has no meaning here"),
        ("[0.1, 1]", "{from: 0, to: 1, points: 3}", 4, "spacing: linear"),
        ("[10, 1000]", "{from: 10, to: 1000}", 5, "'points' is missing"),
        ("[10, 1000]", "[1,000]", 5, "n must be positive"),
        ("[10, 1000]", "[10, 1000", 6, "flow sequence from line 5"),
        ("  dim", "\tdim", 3, "tab"),
        ("1/(mu*(t+100))", "100 - n", 10, "n=1000"),
        ("iterations: 20", "iterations: n^6", 11, "n=1000"),
        ("dim: 3", "radius: 100 - n", 3, "radius must be positive"),
        ("iterations: 20", "min_n: 20\n    max_n: 10", 11, "min_n is above max_n"),
        ("seeds: 2", "seeds: 2\n---", 8, "a second document"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(old, new, line, cause):
    message = refusal(PLAIN.replace(old, new))
    assert f"sweep.yaml:{line}: " in message and cause in message


@pytest.mark.parametrize(
    "change, cause",
    [
        ("problem.dmi=2", "the nearest is 'dim'"),
        ("algorithms.gdaa.step=1", "the nearest is 'gda'"),
        ("algorithms.gda.step=-1", "step must be positive"),
        ("algorithms.step=1", "algorithms.LABEL.KEY=VALUE"),
        ("n=[1,", "not valid YAML"),
        ("seeds", "KEY=VALUE"),
    ],
)
def test_a_mistake_in_set_names_the_option(change, cause):
    message = refusal(PLAIN, "--set", change)
    assert f"--set {change}: " in message and cause in message


WIDE = "{from: 1, to: 2, points: 10000}"
ALIASES = "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
PAST_LIMITS = {
    "size": (PLAIN + "#" * 2**20, "limit of 1048576 bytes"),
    "nesting": ("n: " + "[" * 500_000, "limit of 16 levels"),
    "aliases": (ALIASES, "aliases expand past"),
    "n": (PLAIN.replace("1000", "1e10"), "n may be at most 1000000000"),
    "seeds": (PLAIN.replace("seeds: 2", "seeds: {from: 0, to: 2e9}"), "10000000 seeds"),
    "cells": (PLAIN.replace("[0.1, 1]", f"{WIDE}\n  shift: {WIDE}"), "limit of 1000000"),
    "units": (PLAIN.replace("[0.1, 1]", WIDE).replace(": 2\n", ": 1e6\n"), "40000000000 units"),
    "entries": (PLAIN + f"    step_y: {WIDE}\n    regularization: {WIDE}", "10000 algorithm"),
    "encoding": (PLAIN.encode() + "# Größe\n".encode("latin-1"), ":12: not valid YAML"),
}


@pytest.mark.parametrize("limit", PAST_LIMITS)
def test_a_sweep_past_a_limit_is_refused(limit):
    text, cause = PAST_LIMITS[limit]
    assert cause in refusal(text)


def test_growing_refuses_a_changed_value():
    before = run_sweep(PLAIN).read_bytes()
    for change, cause in [
        ("problem.dim=4", "problem.dim was 3 and is now 4"),
        ("problem.dim=[4,5]", "problem.dim was 3"),
        ("problem=warped", "problem.name was quadratic"),
        ("algorithms.gda.iterations=21", "algorithms.gda.iterations was 20 and is now 21"),
        ("shortcuts=false", "shortcuts was true"),
    ]:
        done = saddlesweep("run", "sweep.yaml", "-o", "out.h5", "--set", change, expect=2)
        assert cause in done.stderr and Path("out.h5").read_bytes() == before


def test_a_data_file_is_known_by_its_content():
    Path("here").mkdir()
    Path("here/rows").write_text(ROWS)
    sweep = {"problem": {"name": "logistic", "data": "rows"}, "algorithms": ["esp"]}
    saddlesweep("run", write_sweep({**sweep, "n": 4, "seeds": 2}, "here/a.yaml"))
    first = load("a.h5")

    shutil.move("here", "there")
    Path("there/re: named").write_bytes(ROWS.replace("\n", "\r\n").encode())
    Path("there/rows").write_text(ROWS + "1 1:7\n")
    assert "rows has changed" in saddlesweep("run", "there/a.yaml", expect=2).stderr
    saddlesweep("run", "there/a.yaml", "--set", "problem.data=[rows, 're: named']")
    grown = load("a.h5")
    assert list(grown["data"]) == ["rows", "re: named"]
    np.testing.assert_array_equal(grown.seconds.sel(data="re: named"), first.seconds)

    shutil.copy("there/rows", "there/copy")
    done = saddlesweep("plan", "there/a.yaml", "--set", "problem.data=[rows, copy]", expect=2)
    assert "rows and copy hold the same data" in done.stderr


def test_stored_test_files_that_have_become_equal_are_refused():
    for name, more in [("rows", ""), ("one", "1 1:7\n"), ("two", "1 1:8\n")]:
        Path(name).write_text(ROWS + more)
    sweep = {"problem": {"name": "logistic", "data": "rows"}, "algorithms": ["esp"]}
    path = write_sweep({**sweep, "n": 4, "seeds": 2})
    saddlesweep("run", path, "--set", "problem.test=[one, two]")
    shutil.copy("one", "two")
    assert "one and two hold the same data" in saddlesweep("run", path, expect=2).stderr


def test_a_path_given_by_mistake_is_explained():
    Path("sub").mkdir()
    Path("rows").write_text(ROWS)
    sweep = write_sweep(PLAIN, "sub/a.yaml")
    for change in ["problem={name: auc, data: rows}", "problem={plugin: rows}"]:
        message = saddlesweep("run", sweep, "--set", change, expect=2).stderr
        assert "no sub/rows; paths are relative to the sweep file" in message
    assert "result file" in saddlesweep("run", run_sweep(PLAIN), expect=2).stderr


def test_a_list_of_columns_is_no_axis():
    Path("t.csv").write_text("a,b,c,d,data\n1,2,3,4,0\n5,7,2,8,1\n3,1,9,2,1\n")
    problem = {"name": "logistic", "data": "t.csv", "label": "data", "ignore": ["a", "c"],
               "intercept": False}
    sweep = {"problem": problem, "n": 4, "seeds": 1, "algorithms": ["esp"]}
    run_sweep(sweep)
    assert load(run_sweep({**sweep, "seeds": 2})).x.shape == (1, 1, 2, 2)


def test_listed_defaults_are_the_ones_used():
    rows = [row for row in records("list") if row["default"]]

    def spelled(name):
        return {"name": name, **{r["key"]: r["default"] for r in rows if r["name"] == name}}

    def stored(problem, entry):
        sweep = {"problem": problem, "algorithms": [entry], "n": 5, "seeds": 1}
        return load(run_sweep(sweep, "--overwrite")).attrs["sweep"]

    assert spelled("warped")["warp_x"] == "0.5" and spelled("agda")["output"] == "last"
    assert stored("warped", "agda") == stored(spelled("warped"), spelled("agda"))


def test_list_shows_one_topic():
    text = saddlesweep("list", "SGDA").stdout
    assert "n^4" in text and "quadratic" not in text
    assert "midpoint" in saddlesweep("list", "algorithms").stdout
    measures = {row["name"] for row in records("list", "measures")}
    assert {"risk", "weak_error", "unseen_auc", "accuracy"} <= measures
    assert "the nearest is 'problems'" in saddlesweep("list", "problem", expect=2).stderr
