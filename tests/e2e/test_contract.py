"""A plug-in that breaks its contract is refused, by `check` and by `run`, before any work."""

from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, records, run_sweep, saddlesweep, with_own_measure, write_sweep
from stored import load

GDA = """
#include <saddlesweep/algorithm.h>
struct ss_params { double KEY; };
static const ss_key keys[] = {{SS_REAL(KEY, "5", SS_POSITIVE, "unused")}, {0}};
static void update(ss_run *run)
{
    ss_vector *v = run->iterate, *g = &run->vectors[0];
    ss_draw(run);
    ss_gradient(run, g, v);
    for (int j = 0; j < run->size; j++) { TWIST; }
    ss_descend(run, v, v, g);
    ss_average(run, v);
}
const ss_algorithm SS_EXPORT = {.name = "mine", .update = update, .vectors = 1, .keys = keys,
    .params_size = sizeof(ss_params), .step = "1/(mu+4*beta)", .iterations = "600", PROMISES};
"""
QUADRATIC = {"name": "quadratic", "dim": 3, "shift": 1}


def algorithm(twist="", promises="", key="unused"):
    text = GDA.replace("TWIST", twist).replace("PROMISES", promises).replace("KEY", key)
    Path("mine.c").write_text(text)
    return {"plugin": "mine.c"}


def problem(name, old, new):
    """A copy of a built-in problem, with one mistake."""
    source = (ROOT / "src/problems" / f"{name}.c").read_text()
    assert source.count(old) == 1
    Path("copy.c").write_text(source.replace(old, new))
    return {"plugin": "copy.c", "dim": 3, "shift": 1}


def sweep_of(problem, entry):
    return {"problem": problem, "n": 10, "seeds": 2, "algorithms": [entry]}


def wrong_claims(sweep):
    rows = records("check", write_sweep(sweep), expect=None)
    return {row["claim"] for row in rows if row["verdict"].startswith("WRONG")}


def assert_refused(sweep, claim):
    assert claim in wrong_claims(sweep)
    assert f"`{claim}` is wrong" in saddlesweep("run", write_sweep(sweep), expect=2).stderr
    assert not Path("sweep.h5").exists()


@pytest.mark.parametrize("twist, promises, claim", [
    ("g->at[j] /= 1 + ss_abs(g->at[j])", ".isotropic = true", "shortcuts"),
    ("g->at[j] += run->t > 400", ".autonomous = true", "shortcuts"),
    ("static double calls; g->at[j] += 1e-9 * ++calls", "", "independence"),
    ("if (ss_any(g->at[j] > 0.2)) g->at[j] /= 2", "", "independence"),
], ids=["not isotropic", "not autonomous", "static", "one choice for all lanes"])
def test_an_algorithm_that_breaks_its_contract(twist, promises, claim):
    assert_refused(sweep_of(QUADRATIC, algorithm(twist, promises)), claim)


def test_without_shortcuts_a_false_promise_does_no_harm():
    twist = "g->at[j] /= 1 + ss_abs(g->at[j])"
    honest = load(run_sweep(sweep_of(QUADRATIC, algorithm(twist)), out="honest.h5"))
    false = sweep_of(QUADRATIC, algorithm(twist, ".isotropic = true"))
    plain = load(run_sweep({**false, "shortcuts": False}))
    np.testing.assert_allclose(plain.x, honest.x, atol=1e-12)


@pytest.mark.parametrize("name, old, new, claim", [
    ("quadratic", "-best_length(pull, p->mu_x", "-0.9 * best_length(pull, p->mu_x", "best_x"),
    ("quadratic", "best_length(pull, p->mu_y + f->ridge", "best_length(pull, p->mu_y", "best_y"),
    ("warped", "copysign(u / p->mu, z)", "copysign(u / p->mu, -z)", "saddle"),
    ("warped", ".reads_before_puts = true", ".isotropic = true", "isotropic"),
])
def test_a_problem_that_breaks_its_contract(name, old, new, claim):
    assert_refused(sweep_of(problem(name, old, new), "gda"), claim)


@pytest.mark.parametrize("old, new, claim", [
    ("z[j] = p->shift;", "z[j] = p->shift + 0.3;", "mean"),
    ("pow(coefficient(p, x[j]), 2)", "2 * pow(coefficient(p, x[j]), 2)", "variance"),
])
def test_check_sets_exact_moments_against_the_sampler(old, new, claim):
    assert claim in wrong_claims(sweep_of(problem("warped", old, new), "gda"))


def with_mean_over_rows(term):
    body = f"""double sum = 0;
        for (int i = 0; i < rows->count; i++) {{
            double z = rows->values[i * rows->width];
            sum += weight[i] * ({term});
        }}
        return sum;"""
    Path("own.c").write_text(with_own_measure(ROOT / "src/problems/warped.c", "own", body))
    return {**sweep_of({"plugin": "own.c", "dim": 3, "shift": 0.4}, "gda"), "measures": ["own"]}


def test_an_own_measure_is_exact_on_the_mean_of_z():
    result = load(run_sweep(with_mean_over_rows("2 * z + 1")))
    np.testing.assert_allclose(result.own, 2 * 0.4 + 1)


@pytest.mark.parametrize("term", ["z * z", "z > 0.4"])
def test_an_own_measure_that_needs_more_than_the_mean_of_z(term):
    assert_refused(with_mean_over_rows(term), "measures")


def test_a_measure_by_row_needs_rows():
    measures = '.measures = (const ss_measure[]){{"own", "", .by_row = (const void *)""}, {0}},'
    sweep = sweep_of(problem("warped", "SS_KERNELS,", f"SS_KERNELS, {measures}"), "gda")
    assert "in place of .by_row" in saddlesweep("run", write_sweep(sweep), expect=2).stderr


@pytest.mark.parametrize("key", ["iterations", "step", "regularization", "sigma"])
def test_an_algorithms_own_key_leaves_the_cores_at_its_default(key):
    plain = load(run_sweep(sweep_of(QUADRATIC, algorithm()), out="plain.h5"))
    clashing = load(run_sweep(sweep_of(QUADRATIC, {**algorithm(key=key), key: 3})))
    np.testing.assert_array_equal(clashing.x, plain.x)


def test_a_problems_own_key_leaves_the_data_as_it_is():
    source = (ROOT / "tests/reference/plain_logistic.c").read_text()
    Path("plain.c").write_text(source)
    Path("clashing.c").write_text(source.replace("radius_y", "scale"))
    x = [load(run_sweep(sweep_of({"plugin": plugin, "dim": 3, "rows": 30, key: 2}, "esp"),
                        "--overwrite")).x
         for plugin, key in [("plain.c", "radius_y"), ("clashing.c", "scale")]]
    np.testing.assert_array_equal(*x)


def test_the_spelling_of_a_default_step_does_not_change_it():
    sweep = sweep_of({**QUADRATIC, "mu": 0}, algorithm())
    first = load(run_sweep(sweep, out="first.h5"))
    again = load(run_sweep(sweep, "--set", "algorithms.mine.step=1/(4*beta + mu)"))
    np.testing.assert_array_equal(first.algorithm_step_first, again.algorithm_step_first)


def test_a_run_at_rest_waits_for_a_counter():
    """Long after it has converged, the last update adds 1 to the gradient."""
    kick = "if (!j) run->numbers[0] += 1; g->at[j] += ss_select(run->numbers[0] == 9000, 1.0, 0.0)"
    entry = {**algorithm(kick, ".autonomous = true, .numbers = 1"), "step": 0.25, "output": "last"}
    entries = [{**entry, "label": str(count), "iterations": count} for count in (8999, 9000)]
    x = load(run_sweep({**sweep_of(QUADRATIC, None), "algorithms": entries})).x.values
    np.testing.assert_allclose(x[1] - x[0], -0.25, atol=1e-12)


def test_a_run_that_only_crosses_the_solution_goes_on():
    """Strides of 0.1 reach 0.3 but for rounding, at every odd t, and are at 0.2 in between."""
    entry = {"update": "v = v - h*sign(P(v))", "batch": "full", "step": 0.1}
    entries = [{**entry, "label": str(count), "iterations": count} for count in (9000, 9001)]
    problem = {"define": "min w\nf = (w - 0.3)^2"}
    x = load(run_sweep({**sweep_of(problem, None), "algorithms": entries})).x.values
    np.testing.assert_allclose(x[:, 0, 0, 0], [0.2, 0.3], atol=1e-12)


def test_check_asks_for_no_modulus_of_a_missing_y():
    rows = records("check", write_sweep(sweep_of({"name": "classifier", "rows": 20}, "esp")))
    assert [row["verdict"] for row in rows if row["claim"] == "mu_y"] == ["there is no y"]


def test_a_plug_in_keeps_the_linear_defaults_of_release_0_2():
    source = (ROOT / "tests/reference/plain_logistic.c").read_text()
    Path("old.c").write_text(source.replace("const ss_problem SS_EXPORT = {", """
#include <saddlesweep/linear_defaults.h>
static const ss_default old[] = {
    SS_LINEAR_STEPS("step", "0.3"), SS_LINEAR_ITERATIONS, SS_LINEAR_FALLBACKS, {0}};
const ss_problem SS_EXPORT = {.defaults = old, .auto_scale = true,"""))
    Path("rows.csv").write_text("a,b,label\n1,2,0\n2,1,1\n3,5,0\n5,4,1\n")
    sweep = write_sweep({"problem": {"plugin": "old.c", "data": "rows.csv"}, "n": 100, "seeds": 1,
                         "algorithms": ["ppm"]})
    [scaled] = records("plan", sweep, "--explain")
    [raw] = records("plan", sweep, "--explain", "--set", "problem.scale=none")
    assert (scaled["step"], scaled["iterations"], raw["iterations"]) == (6, 150, 3000)
