"""Formulas that name other keys, against sweeps in which the same numbers are written out."""

from pathlib import Path

import numpy as np
import pytest
from harness import JOBS, records, run_sweep, saddlesweep, write_sweep
from stored import assert_same_results, load

SIZES = {  # n/2 and n/10, to the nearest whole number and at least 1
    4: {"dim": 2, "batch": 1},
    25: {"dim": 13, "batch": 3},
    44: {"dim": 22, "batch": 4},
}
TIED = {
    "problem": {"name": "quadratic", "dim": "n/2", "mu": [0.5, 1], "mu_y": "2*MU_X", "radius": 8,
                "shift": "mu/sqrt(dim)"},
    "n": list(SIZES),
    "seeds": 3,
    "replays": 1,
    "measures": ["risk", "strong_risk", "argument_stability"],
    "algorithms": [
        {"name": "sgda", "label": "private", "sigma": "1.1*Clip/batch", "clip": "radius/4",
         "batch": "n/10", "iterations": "5*n/batch", "step": "step_y/2", "step_y": "1/(mu_y*t)"},
        {"name": "gda", "label": "whole", "step": "1/(batch + t)", "iterations": "dim/3",
         "regularization": "1/iterations"},
        {"name": "eg", "label": "passes", "epochs": 2, "batch": "n/10", "step": "1/iterations"},
        {"name": "adam", "label": "own", "beta1": "1 - 1/T", "beta2": "sqrt(beta1)",
         "iterations": 8},
    ],
}


def written_out(n, mu):
    dim, batch = SIZES[n]["dim"], SIZES[n]["batch"]
    few, passes = round(dim / 3), -(-2 * n // batch)
    return {
        **TIED,
        "problem": {"name": "quadratic", "dim": dim, "mu": [mu], "mu_y": 2 * mu, "radius": 8,
                    "shift": mu / dim**0.5},
        "n": n,
        "algorithms": [
            {"name": "sgda", "label": "private", "sigma": 1.1 * 2 / batch, "clip": 2,
             "batch": batch, "iterations": round(5 * n / batch), "step": f"1/({2 * mu}*t)/2",
             "step_y": f"1/({2 * mu}*t)"},
            {"name": "gda", "label": "whole", "step": f"1/({n} + t)", "iterations": few,
             "regularization": 1 / few},
            {"name": "eg", "label": "passes", "iterations": passes, "batch": batch,
             "step": 1 / passes},
            {"name": "adam", "label": "own", "beta1": 0.875, "beta2": 0.875**0.5, "iterations": 8},
        ],
    }


def assert_same_cells(found, expected):
    """`found` has more cells, and its x and y may be longer."""
    found = found.sel({name: expected[name] for name in expected.indexes})
    for name, variable in expected.data_vars.items():
        if "n" in variable.dims and name != "seconds" and "checksum" not in name:
            np.testing.assert_array_equal(found[name], variable, name)


@pytest.fixture(scope="module")
def tied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tied")
    saddlesweep("run", write_sweep(TIED, folder / "tied.yaml"), "-o", folder / "tied.h5")
    return folder / "tied.h5"


@pytest.mark.parametrize("n, mu", [(4, 1), (25, 0.5)])
def test_runs_and_bounds_are_those_of_the_numbers(tied, n, mu):
    plain = run_sweep(written_out(n, mu))
    assert_same_cells(load(tied), load(plain))
    chosen = ("--where", f"n={n}", "--where", f"mu={mu}")
    assert records("bounds", tied, *chosen) == records("bounds", plain, *chosen)


def test_the_file_holds_what_the_keys_came_to(tied):
    result = load(tied).sel(mu=0.5)
    private = result.sel(algorithm="private")
    assert private.algorithm_sigma.values.tolist() == [1.1 * 2 / batch for batch in (1, 3, 4)]
    assert private.algorithm_clip.values.tolist() == 2
    assert result.problem_shift.values.tolist() == [0.5 / dim**0.5 for dim in (2, 13, 22)]
    assert private.x.notnull().sum("x_index").values.tolist() == [[2] * 3, [13] * 3, [22] * 3]


def test_curves_and_axes_take_the_rounded_values(tied):
    options = ("--measure", "risk", "--where", "mu=1", "--where", "algorithm=private")
    curve = ("--curve", "SIGMA*mu_y + shift")
    (figure,) = records("plot", tied, *options, "--against", "batch", *curve)
    assert [(row["x"], row["curve"]) for row in figure["rows"]] == [
        (size["batch"], 1.1 * 2 / size["batch"] * 2 + 1 / size["dim"] ** 0.5)
        for size in SIZES.values()
    ]


def test_a_formula_is_followed_along_the_key_that_it_names():
    entry = {"name": "sgda", "iterations": 4, "batch": [1, 2, 8], "clip": 2, "sigma": "clip/batch"}
    path = run_sweep({"problem": "quadratic", "n": [8, 16], "seeds": 2, "algorithms": [entry],
                      "measures": ["risk"]})
    rows = records("table", path, "--measure", "risk", "--against", "sigma")
    assert [(row["n"], row["sigma"]) for row in rows] == [
        (n, sigma) for n in (8, 16) for sigma in (0.25, 1, 2)
    ]
    means = load(path).risk.mean("seed").values[::-1].T
    assert [row["value"] for row in rows] == pytest.approx(means.ravel())


def test_theory_predicts_no_rate_where_the_noise_grows_with_dim():
    problem = {"name": "quadratic", "dim": "n/2", "noise": ["sign", "gaussian"], "radius": 10}
    path = run_sweep({"problem": problem, "n": [10, 20, 40], "seeds": 3, "replays": 0,
                      "algorithms": ["esp"], "measures": ["strong_risk"]})
    laws = records("fit", path, "--statistic", "mean")
    assert [law["predicted_exponent"] for law in laws] == [1, None]


def test_another_spelling_grows_and_merges(tied):
    run_sweep({**TIED, "n": [4, 25]}, out="small.h5")
    run_sweep({**TIED, "n": 44, "seeds": 2}, out="large.h5")
    saddlesweep("merge", "small.h5", "large.h5", "-o", "out.h5")
    before = load("out.h5").seconds
    run_sweep(TIED, "--set", "algorithms.private.sigma=(CLIP * 1.1)/Batch")
    assert_same_results(load("out.h5"), load(tied))
    assert load("out.h5").seconds.where(before.notnull()).equals(before)
    changed = ("-o", "out.h5", "--set", "algorithms.private.sigma=1.1*clip/radius")
    assert "sigma was" in saddlesweep("run", "sweep.yaml", *changed, expect=2).stderr


def test_a_plug_in_s_count_is_rounded_and_may_be_named():
    sweep = {"problem": {"name": "quadratic", "dim": 2}, "n": 10, "seeds": 2, "replays": 0}
    entry = {"plugin": str(JOBS / "svrg.c"), "step": 0.1}
    formulas = {**entry, "EPOCH": "n/4", "iterations": "4*Epoch"}
    found = load(run_sweep({**sweep, "algorithms": [formulas]}))
    numbers = {**entry, "epoch": 3, "iterations": 12}
    assert_same_results(found, load(run_sweep({**sweep, "algorithms": [numbers]}, out="plain.h5")))


@pytest.mark.parametrize(
    "problem, key, text, number",
    [
        ({"name": "gan", "rows": 64}, "hidden", "2*dim", 4),
        ({"name": "gan", "data": "three.csv"}, "hidden", "2*dim", 6),
        ({"name": "classifier", "dim": "n/2", "intercept": True}, "rows", "10*dim", 50),
        ({"name": "game", "dim": "rows/8", "rows": 24}, "radius", "dim", 3),
    ],
)
def test_dim_in_a_problem_s_key_is_that_of_its_rows(problem, key, text, number):
    Path("three.csv").write_text("a,b,c\n0.1,0.5,0.2\n0.3,0.1,0.9\n0.7,0.2,0.4\n")
    sweep = {"n": 8, "seeds": 1, "replays": 0, "measures": ["risk"],
             "algorithms": [{"name": "sgda", "iterations": 3, "step": 0.01}]}
    found = load(run_sweep({**sweep, "problem": {**problem, key: text}}))
    plain = run_sweep({**sweep, "problem": {**problem, key: number}}, out="plain.h5")
    assert_same_cells(found, load(plain))


def test_a_step_that_stands_in_for_the_default_is_the_one_named():
    entry = {"name": "gda", "iterations": 16, "regularization": "step", "clip": "100*step"}
    problem = {"name": "quadratic", "dim": 2, "mu": 0}
    result = load(run_sweep({"problem": problem, "n": 4, "seeds": 1, "algorithms": [entry]}))
    assert result.algorithm_regularization.item() == 1 / 4  # 1/(beta sqrt(T)), and beta is 1
    assert result.algorithm_clip.item() == 25


@pytest.mark.parametrize(
    "problem, entry, line, cause",
    [
        ("", "clip: sigma, sigma: 1/step_y, step_y: clip", 4, "step_y -> clip -> sigma -> step_y"),
        ("", "batch: T/10, iterations: n/batch", 4, "iterations -> batch -> iterations"),
        ("", "step: 2*step_y", 4, "step_y has the formula of step unless it is given"),
        ("dim: radius, radius: 2*dim", "", 1, "circle: radius -> dim -> radius"),
        ("", "batch: 1/step, step: 1/t", 4, "batch is one number for a whole run"),
        ("", "sigma: clip/batch", 4, "'clip' is a key that has no number"),
        ("", "step: loss", 4, "'loss' is a key that has no number"),
        ("data: two.csv", "batch: rows/10", 4, "'rows' is a key that has no number"),
        ("radius: batch", "", 1, "'batch' has no meaning here"),
        ("", "batch: ful", 4, "batch may be full, or a formula in"),
        ("", "multiplier: 1.1, sigma: multiplier/batch", 4, "unknown key 'multiplier'"),
        ("", "batch: log(-n)", 4, "batch must be finite"),
        ("dim: n^10", "", 1, "dim may be at most"),
        ("eps: 1 - radius", "", 1, "eps must not be negative"),
        ("", f"step: t{'+t' * 60}, step_y: step{'+t' * 60}", 4, "64 operations deep"),
    ],
)
def test_what_cannot_be_worked_out_is_refused(problem, entry, line, cause):
    Path("two.csv").write_text("a,label\n0.1,1\n0.3,-1\n")
    text = f"problem: {{name: classifier, {problem}}}\nn: 20\nseeds: 1\n"
    sweep = write_sweep(text + f"algorithms: [{{name: sgda, {entry}}}]\n")
    message = saddlesweep("plan", sweep, expect=2).stderr
    assert f"sweep.yaml:{line}: " in message and cause in message


def test_a_key_that_is_named_is_not_idle():
    entry = {"name": "sgda", "iterations": 2, "step_y": 0.1, "step": "2*step_y"}
    sweep = {"problem": "classifier", "n": 4, "seeds": 1, "algorithms": [entry], "measures": []}
    assert load(run_sweep(sweep)).algorithm_step_first.item() == 0.2


@pytest.mark.parametrize("key", ["n", "seeds", "replays"])
def test_the_grid_s_own_counts_are_no_formulas(key):
    sweep = write_sweep({**TIED, key: "2*dim"})
    assert f"{key} must be a number" in saddlesweep("plan", sweep, expect=2).stderr
