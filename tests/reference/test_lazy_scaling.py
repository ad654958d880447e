"""Lazy scaling, leaps and early stops: against NumPy, against `shortcuts: false` on long runs, and
bit for bit against the same unit in other company."""

from pathlib import Path

import numpy as np
import pytest
from harness import run_sweep, saddlesweep

from .compare import check, cpu_paths, results

HERE = Path(__file__).resolve().parent
OUTPUTS = "x", "y", "argument_stability", "projected_share", "gradients"

SPARSE = {"data": "rows.svm", "scale": "unit"}
PROBLEMS = {
    "dense logistic": {"name": "logistic", "dim": 67, "rows": 80, "radius_x": 0.3,
                       "radius_y": 0.01},
    "dense auc": {"name": "auc", "dim": 67, "rows": 80, "mu_x": 0.1, "radius": 0.7},
    "sparse logistic": {"name": "logistic", **SPARSE, "radius_x": 0.3, "radius_y": 0.01},
    "l2 attack": {"name": "classifier", **SPARSE, "intercept": True, "eps": 0.02, "radius": 1},
    "dro": {"name": "dro", **SPARSE, "intercept": True, "ambiguity": "chi2", "radius": 1},
    "groups": {"name": "groups", **SPARSE, "mu_y": 0.5, "radius": 1},
    "quadratic": {"name": "quadratic", "dim": 67, "radius": 1, "shift": 2},
    "plug-in": {"plugin": str(HERE / "isotropic_ridge.c"), **SPARSE},
}
ENTRIES = [
    {"name": "sgda", "step": "1/t"},
    {"name": "sgda", "step": "1/(0.1*t)", "regularization": 0.1, "output": "last"},  # A becomes 0.
    {"name": "sgda", "step": 0.3},
    {"name": "sgda", "step": 0.3, "batch": 3, "sampling": "shuffle", "clip": 0.2},
    {"name": "agda", "step": 0.2, "output": "average"},
    {"name": "mirror", "step": 0.2, "clip": 0.5},
]


def write_rows(name, columns, density):
    random = np.random.default_rng(1)
    features = random.normal(size=(80, columns)) * (random.random((80, columns)) < density)
    features[0, -1], features[1] = 1, 0
    Path(name).write_text("".join(
        random.choice(["-1", "+1"]) + "".join(f" {j + 1}:{row[j]!s}" for j in np.flatnonzero(row))
        + "\n" for row in features))


@pytest.fixture(autouse=True)
def sparse_rows(own_folder):
    write_rows("rows.svm", 200, 0.04)


def outputs(problem, entries, n=64, path=None, **keys):
    sweep = {"problem": problem, "n": n, "seeds": 3, "replays": 2,
             "measures": ["argument_stability"],
             "algorithms": [{**entry, "label": f"entry{i}"} for i, entry in enumerate(entries)],
             **keys}
    file = results(sweep, env={"SADDLESWEEP_CPU": path} if path else None)
    return {name: file[name] for name in OUTPUTS if name != "y" or not np.isnan(file["y"]).all()}


def assert_shortcuts_change_nothing(problem, entries, within=1e-10, **keys):
    """Returns the outputs. They must differ in some bit, or no shortcut was tested."""
    fast, plain = (outputs(problem, entries, shortcuts=on, **keys) for on in (True, False))
    for name in plain:
        for entry, got, expected in zip(entries, fast[name], plain[name]):
            if entry["name"] == "esp" and name in ("projected_share", "gradients"):
                continue
            scale = np.nanmax(np.abs(plain["x" if name == "argument_stability" else name]))
            # Rounding decides whether a point that stays on the boundary counts as projected.
            slack = 1e-3 if name == "projected_share" else within * scale
            np.testing.assert_allclose(got, expected, rtol=0, atol=slack, equal_nan=False,
                                       err_msg=f"{name} of {entry}")
    assert not np.array_equal(fast["x"], plain["x"])
    return fast


@pytest.mark.heavy
@pytest.mark.parametrize("problem", PROBLEMS)
def test_long_runs_with_projections_acting(problem):
    entries = [{**entry, "iterations": 6000} for entry in ENTRIES]
    fast = assert_shortcuts_change_nothing(PROBLEMS[problem], entries)
    assert fast["projected_share"].max() > 0.05


@pytest.mark.parametrize("problem", ["dense logistic", "dense auc", "sparse logistic"])
def test_against_numpy(problem):
    check(PROBLEMS[problem], {"name": "sgda", "step": 0.3, "iterations": 300}, n=64, replays=1)


@pytest.mark.parametrize("problem", ["dense logistic", "l2 attack", "groups"])
def test_a_unit_has_the_same_bits_in_any_company(problem):
    entries = [{**entry, "iterations": 3000} for entry in ENTRIES]
    for path in cpu_paths():
        crowded = outputs(PROBLEMS[problem], entries, path=path, trace=7)
        alone = outputs(PROBLEMS[problem], entries, path=path, seeds=[2], replays=7)
        assert crowded["x"][:, :, 2].tobytes() == alone["x"].tobytes(), path


@pytest.mark.parametrize("problem", ["sparse logistic", "l2 attack", "groups"])
def test_wide_samples_drop_their_empty_columns(problem):
    write_rows("wide.svm", 1501, 0.006)
    keys = {**PROBLEMS[problem], "data": "wide.svm"}
    entries = [{"iterations": 40, "step": 0.3, **entry} for entry in (
        {"name": "eg"}, {"name": "ogda", "batch": 1}, {"name": "eag", "batch": 5, "clip": 0.2},
        {"name": "adam", "step": 0.003}, {"name": "sgda", "iterations": 1000})]
    crowded = assert_shortcuts_change_nothing(keys, entries, within=1e-8)
    alone = outputs(keys, entries, seeds=[2], replays=7)
    assert crowded["x"][:, :, 2].tobytes() == alone["x"].tobytes()


SOLVED = {
    "logistic": {**PROBLEMS["sparse logistic"], "intercept": True},
    "free logistic": {"name": "logistic", **SPARSE},
    "auc": {"name": "auc", **SPARSE, "mu_x": 0.1},
    "groups": PROBLEMS["groups"],
}
SOLVERS = [{"name": "gdmax", "step": 0.3, "iterations": 30},
           {"name": "sgdmax", "step": 0.3, "iterations": 60, "output": "last"},
           {"name": "ppm", "step": 2, "iterations": 10},
           {"name": "esp"}]


@pytest.mark.parametrize("problem", SOLVED)
def test_inner_solves_on_wide_samples(problem):
    """Best responses have one feature, and the other solves work in the rows' span."""
    write_rows("wide.svm", 1501, 0.006)
    keys = {**SOLVED[problem], "data": "wide.svm"}
    crowded = assert_shortcuts_change_nothing(keys, SOLVERS, within=1e-8, n=40)
    alone = outputs(keys, SOLVERS, n=40, seeds=[2], replays=7)
    for name in crowded.keys() & {"x", "y"}:
        assert crowded[name][:, :, 2].tobytes() == alone[name].tobytes(), name


@pytest.mark.parametrize("problem", ["logistic", "auc"])
def test_measures_leave_out_the_columns_that_no_row_uses(problem):
    """Noise fills those columns, so the second entry has to be measured with them."""
    write_rows("wide.svm", 1501, 0.006)
    sgda = {"name": "sgda", "step": 0.3, "iterations": 200}
    sweep = {"problem": {**SOLVED[problem], "data": "wide.svm"}, "n": 300, "seeds": 4, "replays": 2,
             "algorithms": [sgda, {**sgda, "label": "noisy", "sigma": 0.01}, SOLVERS[2]]}
    fast, plain = (results({**sweep, "shortcuts": on}) for on in (True, False))
    for name in ("x", "y", "risk", "strong_error", "excess_primal_error", "weak_error",
                 "gradient_norm", "saddle_variance", "argument_stability", "uniform_stability"):
        np.testing.assert_allclose(fast[name], plain[name], rtol=0, atol=1e-8, equal_nan=False,
                                   err_msg=name)
    alone = results({**sweep, "seeds": [2], "replays": 7})
    for name in "x", "excess_primal_error":
        assert fast[name][:, :, 2].tobytes() == alone[name].tobytes(), name


@pytest.mark.parametrize("problem", ["dense logistic", "sparse logistic"])
def test_best_responses_in_one_feature_against_numpy(problem):
    check(PROBLEMS[problem], {"name": "gdmax", "step": 0.3, "iterations": 4}, n=64, replays=1)


@pytest.mark.parametrize("dim", [3, 8, 14])
def test_the_linf_attack_takes_its_norm_with_the_score(dim):
    problem = {"name": "classifier", "dim": dim, "rows": 30, "attack": "linf", "eps": 0.05,
               "intercept": dim != 8}
    entry = {"name": "sgda", "step": 0.3, "iterations": 200}
    single = outputs(problem, [entry], n=1, replays=1)["x"]
    full = outputs(problem, [{**entry, "name": "gda"}], n=1, replays=1)["x"]
    assert np.abs(full).max() > 0.1
    np.testing.assert_allclose(single, full, atol=1e-12, equal_nan=False)


def test_an_iterate_that_grows_and_collapses():
    """The first steps are too long, and |w| falls from the edge of a huge ball to about 1."""
    problem = {"name": "auc", "dim": 67, "rows": 80, "mu_x": 0.01, "radius": 1e7}
    entry = {"name": "sgda", "step": "40/sqrt(t+100)", "iterations": 20000, "output": "last"}
    assert_shortcuts_change_nothing(problem, [entry], within=1e-8)


LEAPING = [
    {"name": "sgda", "step": "1/t", "iterations": 70001},
    {"name": "sgda", "step": 0.01, "step_y": "1/sqrt(t)", "iterations": 5000, "output": "last"},
    {"name": "sgda", "step": 0.1, "iterations": 3000, "batch": 3, "sampling": "shuffle",
     "regularization": 0.2},
]


def test_a_leap_against_numpy():
    check({"name": "quadratic", "dim": 5}, {**LEAPING[0], "iterations": 1100}, n=9, replays=1)


@pytest.mark.parametrize("radius", [100, 3.5, 0.5], ids=["all leap", "some leap", "none leaps"])
def test_leaps(radius):
    """A run may leap if the radius exceeds its longest row, and these are from 2.5 to 4.5 long."""
    problem = {"name": "quadratic", "dim": 5, "radius": radius}
    together = assert_shortcuts_change_nothing(problem, LEAPING, n=9, seeds=6, trace=9)
    for seed in range(6):
        alone = outputs(problem, LEAPING, n=9, seeds=[seed], replays=1)
        assert together["x"][:, :, seed].tobytes() == alone["x"].tobytes()


def test_a_trace_point_inside_a_leap_is_the_output_of_a_shorter_run():
    sweep = {"problem": {"name": "quadratic", "dim": 5}, "n": 9, "seeds": 2, "trace": 12,
             "algorithms": [LEAPING[0]]}
    fast, plain = (results({**sweep, "shortcuts": on})["trace_plain_error"] for on in (True, False))
    np.testing.assert_allclose(fast, plain, atol=1e-12, equal_nan=False)


@pytest.mark.parametrize("flaw", ["dim_as_number", "own_dim"])
def test_a_true_promise_of_isotropy_changes_no_result(flaw):
    problem = {"plugin": str(HERE / "isotropic_ridge.c"), "dim": 67, "rows": 80, "flaw": flaw}
    entries = [{"name": name, "step": 0.3, "iterations": 500} for name in ("gda", "sgda")]
    for n in 8, 64:  # in the rows' span, and lazily
        fast, plain = (outputs(problem, entries, n, shortcuts=on) for on in (True, False))
        np.testing.assert_allclose(fast["x"], plain["x"], atol=1e-12, equal_nan=False)


def test_a_converged_run_stops_without_a_modulus():
    """Were it to run on, the time limit of the harness would end the test."""
    problem = {"name": "auc", "dim": 12, "rows": 200}
    entries = [{"name": name, "iterations": 1e13, "output": "last"} for name in ("eg", "ogda")]
    fast = outputs(problem, entries, n=300)
    saddle = outputs(problem, [{"name": "esp"}], n=300)
    for last in fast["x"]:
        np.testing.assert_allclose(last, saddle["x"][0], atol=1e-10, equal_nan=False)


ALGORITHM = """#include <saddlesweep/algorithm.h>
static void update(ss_run *run) { ss_vector *v = run->iterate; (void)v; %s }
const ss_algorithm SS_EXPORT = {.name = "mine", .update = update, .vectors = 1, .batch = "1",
                                .step = "0.1", .iterations = "100", %s};
"""


def test_average_and_move_may_be_followed_by_more():
    halve = "for (int j = 0; j < run->size; j++) v->at[j] *= 0.5;"
    Path("fused.c").write_text(ALGORITHM % ("ss_average_and_move(run);" + halve, ""))
    in_turn = "ss_average(run, v); ss_move(run, v, v, v);"
    Path("apart.c").write_text(ALGORITHM % (in_turn + halve, ""))
    x = outputs({"name": "quadratic", "dim": 3, "shift": 2},
                [{"plugin": "fused.c"}, {"plugin": "apart.c"}], n=10)["x"]
    assert np.abs(x[1]).min() > 0.01
    np.testing.assert_allclose(x[0], x[1], atol=1e-15)


def test_a_false_promise_to_move_in_place_fails_the_run():
    update = "ss_average(run, v); ss_move(run, run->vectors, v, v);"
    Path("false.c").write_text(ALGORITHM % (update, ".moves_in_place = true"))
    sweep = {"problem": PROBLEMS["dense auc"], "n": 64, "seeds": 1,
             "algorithms": [{"plugin": "false.c"}]}
    done = run_sweep(sweep, expect=1)
    assert "moves_in_place" in saddlesweep("status", done, expect=None).stdout


MEDIAN = """#include <saddlesweep/problem.h>
struct ss_params { int unused; };
static ss_lanes distance(const ss_lanes *x, ss_row z)
{
    return ss_sqrt((x[0] - ss_z(z, 0)) * (x[0] - ss_z(z, 0)));
}
static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    return distance(x, z) + 0 / ss_z(z, 0);
}
static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    ss_put_x(out, 0, (x[0] - ss_z(z, 0)) / distance(x, z));
}
#include <saddlesweep/kernels.h>
static const char *setup(ss_params *p, ss_shape *shape)
{
    shape->x[0] = (ss_part){1, SS_BALL, .radius = 3};
    return NULL;
}
const ss_problem SS_EXPORT = {SS_KERNELS, .name = "median", .setup = setup, .data = SS_RAW_ROWS};
"""


def test_nan_on_another_seeds_row_changes_no_unit():
    """f and its gradient are NaN on the row 0. The others lie above 1, so x climbs by 0.1."""
    Path("median.c").write_text(MEDIAN)
    Path("rows.csv").write_text("z\n0\n" + "".join(f"{1 + i / 10}\n" for i in range(1, 12)))
    gda = {"name": "gda", "step": 0.1, "iterations": 5, "output": "last"}
    file = results({"problem": {"plugin": "median.c", "data": "rows.csv"}, "n": 6, "seeds": 8,
                    "replays": 0, "measures": ["empirical_risk"], "algorithms": [gda]})
    x, risk = file["x"].ravel(), file["empirical_risk"].ravel()
    spared = ~np.isnan(x)
    assert 0 < spared.sum() < 8
    np.testing.assert_allclose(x[spared], 0.5)
    assert ((0.6 <= risk[spared]) & (risk[spared] <= 1.6)).all()
