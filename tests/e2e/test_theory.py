"""Where `fit` predicts a rate and `bounds` gives a bound, and where they must not."""

from pathlib import Path

import numpy as np
import pytest
from analysed import stored, table
from harness import ROOT, records, run_sweep
from scipy import optimize, stats

N = [64, 256, 1024, 4096]


def fits(path, measure, statistic="signed"):
    rows = records("fit", path, "--measure", measure, "--statistic", statistic)
    return {row["algorithm"]: row for row in rows}


def predicted(path, measure, statistic="signed"):
    return {name: row["predicted_exponent"] for name, row in fits(path, measure, statistic).items()}


def bounds(path, algorithm, n):
    rows = records("bounds", path, "--where", f"algorithm={algorithm}", "--where", f"n={n}")
    return {row["part"]: row for row in rows}


def run_example(example, algorithm, measures, seeds=1):
    Path("signs.csv").write_text("z\n1\n-1\n")
    plugin = str(ROOT / "tests/e2e/counterexamples.c")
    problem = {"plugin": plugin, "example": example, "data": "signs.csv", "columns": ["z"]}
    sweep = {"problem": {**problem, "sigma": 1}, "n": N, "seeds": seeds, "replays": 0}
    return run_sweep({**sweep, "measures": measures, "algorithms": [algorithm]}, "--overwrite")


def assert_mean_is(path, measure, of_sample_mean):
    """Compares with the exact mean of a function of the mean of n signs."""
    for n, found in zip(N, stored(path, measure)[0]):
        heads = np.arange(n + 1)
        exact = np.exp(stats.binom.logpmf(heads, n, 0.5)) @ of_sample_mean(2 * heads / n - 1)
        assert abs(found.mean() - exact) < 4 * found.std() / found.size**0.5


def test_the_primal_error_needs_strong_concavity():
    sgda = {"name": "sgda", "step": "1/t", "iterations": 50, "output": "last"}
    path = run_example("not_concave", sgda, ["primal_error"], seeds=400)
    assert_mean_is(path, "primal_error", lambda mean: -abs(mean))
    row = fits(path, "primal_error")["sgda"]
    assert row["exponent"] == pytest.approx(0.5, abs=0.05)
    assert row["predicted_exponent"] is None

    ppm = {"name": "ppm", "step": 0.5, "iterations": "sqrt(n)"}
    path = run_example("not_concave", ppm, ["primal_error"])
    assert predicted(path, "primal_error") == {"ppm": None}


def test_a_best_response_to_the_whole_sample_parts_neighbours_at_once():
    """The table's T^(u/(u + 1))/n is below n^(-3/4) here."""
    sgdmax = {"name": "sgdmax", "step": "3/t", "iterations": "6*n^0.25", "output": "last"}
    path = run_example("unstable_response", sgdmax, ["primal_error"], seeds=400)
    assert_mean_is(path, "primal_error", lambda mean: abs(mean) - mean**2 / 2)
    row = fits(path, "primal_error")["sgdmax"]
    assert row["exponent_high"] < 0.6
    assert row["predicted_exponent"] is None


def test_agda_can_cycle_on_a_pl_problem_if_its_steps_are_equal():
    x, y = np.meshgrid(np.linspace(-3, 3, 2001), np.linspace(-3, 3, 201) ** 3 / 9, indexing="ij")
    f = 0.002 * (x**2 - y**2) + x * y - 0.15 * y**2 * x**4 / (1 + x**8)
    slope = np.gradient(f, x[:, 0], axis=0)
    assert np.all(slope**2 >= 2 * 0.0005 * (f - f.min(axis=0))), "f has the PL constant it declares"

    agda = {"name": "agda", "step": "1000/(t+10000)", "iterations": "1000*sqrt(n)"}
    path = run_example("cycle", agda, ["excess_primal_risk"])
    assert stored(path, "projected_share").max() == 0
    assert np.hypot(stored(path, "x"), stored(path, "y")).min() > 0.9, "the saddle point is 0"
    assert predicted(path, "excess_primal_risk") == {"agda": None}


def test_a_projection_can_hold_agda_on_a_pl_problem():
    agda = {"name": "agda", "step": "3/(t+8)", "step_y": "6/(t+8)", "iterations": "sqrt(n)"}
    path = run_example("corner", agda, ["primal_risk", "excess_primal_risk"])
    assert stored(path, "primal_risk").ravel() == pytest.approx([-1.25] * 4), "the least is -1.75"
    assert predicted(path, "excess_primal_risk") == {"agda": None}

    # Such short steps do not reach the boundary. The problem's `sigma` is not the algorithm's.
    short = {**agda, "step": "0.03/(t+8)", "step_y": "0.06/(t+8)"}
    path = run_example("corner", short, ["excess_primal_risk"])
    assert predicted(path, "excess_primal_risk") == {"agda": pytest.approx(0.5 * 2 * 0.03 / 6)}


def test_the_convex_rows_need_bounded_sets():
    """The least risk is 0, and R-ESP's falls as n^(-1/6)."""
    ridge = {"name": "esp", "regularization": "1/sqrt(n)"}
    path = run_example("unbounded", ridge, ["risk", "excess_primal_risk"])
    for n, risk in zip(N, stored(path, "risk").ravel()):
        x = optimize.brentq(lambda x: x / np.hypot(1, x) - 1 + x / n**0.5, 0, 100)
        assert risk == pytest.approx(np.hypot(1, x) - x)
    assert predicted(path, "excess_primal_risk") == {"esp": None}


def test_what_changes_an_update_voids_its_theorems():
    Path("sgda.c").write_text(
        "#include <saddlesweep/algorithm.h>\n"
        'const ss_algorithm SS_EXPORT = {.name = "sgda", .update = ss_average_and_move};\n'
    )
    sgda = {"name": "sgda", "iterations": "n"}
    eg = {"name": "eg", "output": "midpoint"}
    covered = {
        "sgda": sgda,
        "quiet": {**sgda, "sigma": 0},
        "mirror": {**sgda, "name": "mirror"},
        "eg": eg,
    }
    voided = {
        "sigma": {**sgda, "sigma": "1/sqrt(T)"},
        "clip": {**sgda, "clip": 0.1},
        "shuffling": {**sgda, "sampling": "shuffle"},
        "midpoint_step": {**eg, "midpoint_step": 0.01},
        "same_batch": {**eg, "batch": 1, "same_batch": True},
        "y_steps": {"name": "agda", "y_steps": 2},
        "plug-in": {"plugin": "sgda.c", "batch": 1, "iterations": "n"},
    }
    others = {"eag": {"name": "eag"}, "adam": {"name": "adam"}}
    entries = [{**entry, "label": name} for name, entry in (covered | voided | others).items()]
    problem = {"name": "quadratic", "dim": 3, "noise": "sign", "radius": 2}
    path = run_sweep({"problem": problem, "n": [8, 16], "seeds": 4, "algorithms": entries})

    rates = [predicted(path, measure) for measure in ("weak_risk", "strong_risk")]
    assert {name for rate in rates for name in rate if rate[name]} == set(covered)
    rows = records("bounds", path, "--where", "n=16")
    assert {row["algorithm"] for row in rows if row["bound"] is not None} == set(covered)
    reasons = {row["algorithm"]: row["reason"] for row in rows if row["part"] == "E"}
    assert all(name in reasons[name] for name in voided)
    assert all(row["transfer"] for row in rows if row["part"] == "c"), "it rests on the gap alone"


def run_namesakes(algorithms, **keys):
    problem = {"plugin": str(ROOT / "tests/e2e/namesakes.c"), "dim": 2, "rows": 64, **keys}
    return run_sweep({"problem": problem, "n": [8, 16], "seeds": 4, "algorithms": algorithms})


def test_a_random_gradient_voids_the_theorems_of_a_minibatch():
    path = run_namesakes(["gda", {"name": "sgda", "iterations": "n"}], normals=1)
    assert predicted(path, "strong_risk")["gda"] == 1
    assert predicted(path, "weak_risk")["sgda"] is None
    assert "random gradient" in bounds(path, "sgda", 16)["E"]["reason"]


def test_a_problems_own_measure_is_not_taken_for_the_cores():
    path = run_namesakes(["esp"])
    assert predicted(path, "strong_risk") == {"esp": 1}
    assert predicted(path, "gradient_norm") == {"esp": None}
    flags, risk = table(path, "flags", "--measure", "risk", "--where", "n=8")
    assert flags["value"] == 512
    assert risk["value"] is not None and "local" not in risk["notes"]


def run_hinge(name, algorithms, **keys):
    problem = {"name": name, "loss": "hinge", "dim": 3, "rows": 64, "mu_x": 0.5, "radius": 2}
    return run_sweep(
        {"problem": problem, "n": [16, 32], "seeds": 8, "algorithms": algorithms, **keys}
    )


def test_a_game_with_kinks_has_only_the_lipschitz_rows():
    steps = {"step": "1/(mu*t)", "iterations": "n^2"}
    path = run_hinge("groups", ["esp", {"name": "sgda", **steps}, {"name": "mirror", **steps}])
    assert predicted(path, "weak_risk") == {"esp": 1, "sgda": 1, "mirror": None}
    for measure in "strong_risk", "primal_error", "gradient_norm":
        assert set(predicted(path, measure).values()) == {None}
    rows = bounds(path, "esp", 32)
    assert [part for part, row in rows.items() if row["bound"] is None] == list("bcde")


def test_a_problem_with_no_y_needs_no_smoothness():
    steps = {"step": "1/(mu*t)", "iterations": "n^2", "output": "average"}
    path = run_hinge("classifier", ["esp", {"name": ["sgda", "agda", "sgdmax"], **steps}])
    for measure in "strong_risk", "excess_primal_risk", "weak_risk", "excess_primal_error":
        assert list(predicted(path, measure).values()) == [1] * 4
    assert set(predicted(path, "plain_error").values()) == {1}
    assert set(predicted(path, "plain_error", "mean").values()) == {None}, "its size is noise"
    assert set(predicted(path, "gradient_norm").values()) == {None}
    rows = bounds(path, "esp", 32)
    assert all(row["bound"] is not None for row in rows.values())
    assert rows["a"]["bound"] == pytest.approx(rows["b"]["bound"])
    assert rows["B"]["bound"] == pytest.approx(4 * (1 + 0.5 * 2) / (32 * 0.5))


def test_draws_without_replacement_keep_only_the_bounds_of_every_sample():
    problem = {"name": "logistic", "dim": 3, "rows": 200, "replace": [True, False]}
    path = run_sweep({"problem": problem, "n": [8, 16], "seeds": 4, "algorithms": ["esp"]})
    independent, dependent = records("fit", path, "--measure=strong_risk", "--statistic=mean")
    assert (independent["predicted_exponent"], dependent["predicted_exponent"]) == (1, None)
    assert "independent" in dependent["notes"] and "independent" not in independent["notes"]
    rows = records("bounds", path, "--where", "n=16", "--where", "replace=false")
    assert [row["part"] for row in rows if row["verdict"] != "no bound"] == ["E", "B"]
    assert all("independent" in row["reason"] and row["least_C"] is None for row in rows[2:])


def test_bounds_takes_the_nearest_measure_that_a_file_has():
    measures = ["worst_stability", "excess_primal_empirical_risk", "excess_primal_error"]
    problem = {"name": "quadratic", "noise": "sign"}
    sweep = {"problem": problem, "n": 50, "seeds": 4, "measures": measures, "algorithms": ["esp"]}
    rows = bounds(run_sweep(sweep), "esp", 50)
    assert [rows[part]["measure"] for part in "BEe"] == measures
    assert rows["B"]["measured"] == pytest.approx(2 / 50)
    assert rows["B"]["bound"] == pytest.approx(4 * 201 / 50)
    for part in "abcdfg":
        assert rows[part]["bound"] > 0 and rows[part]["measured"] is None
