"""`classifier`, `dro` and `groups` where f has kinks, or no modulus."""

from pathlib import Path

import numpy as np
import pytest
from harness import saddlesweep, write_sweep
from numpy.linalg import norm
from scipy import stats
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.svm import LinearSVC

from .compare import assert_agree, cpu_paths, inspect, model_of, recompute, results, samples_of
from .test_recomputation import write_libsvm

ESP = {"name": "esp"}
ROWS = {"dim": 3, "rows": 16, "intercept": True, "mu_x": 0.05}
HINGE = {**ROWS, "loss": "hinge"}
KINKS = {
    "hinge": {"name": "classifier", **HINGE},
    "hinge on a ball": {"name": "classifier", **HINGE, "radius": 1.1},
    "l2": {"name": "classifier", **ROWS, "eps": 0.1},
    "l2 at 0": {"name": "classifier", **ROWS, "eps": 0.9},
    "l2 hinge": {"name": "classifier", **HINGE, "eps": 0.1},
    "linf": {"name": "classifier", **ROWS, "eps": 0.15, "attack": "linf"},
    "linf hinge": {"name": "classifier", **HINGE, "eps": 0.15, "attack": "linf"},
    "cvar": {"name": "dro", **ROWS, "alpha": 0.7},
    "cvar hinge": {"name": "dro", **HINGE, "alpha": 0.7},
    "chi2 hinge": {"name": "dro", **HINGE, "ambiguity": "chi2", "lambda": 0.4},
    "groups hinge": {"name": "groups", **HINGE, "mu_y": 0.3},
}
each_kink = pytest.mark.parametrize("problem", KINKS.values(), ids=KINKS)


def outputs(unit):
    return np.c_[unit["x"], unit["y"]]


def one_unit(problem):
    return write_sweep({"problem": problem, "n": 10, "seeds": 1, "algorithms": ["esp"]})


def labels_for(features, random, noise=1.0):
    score = features @ random.normal(size=features.shape[1])
    score = (score - score.mean()) / score.std()
    return np.where(score + noise * random.normal(size=len(score)) > 0.5, 1, -1)


@each_kink
@pytest.mark.parametrize("entry", [ESP, {"name": "sgda", "step": 0.4, "iterations": 30}],
                         ids=["esp", "sgda"])
def test_outputs_and_measures_at_kinks(problem, entry):
    units = [inspect(problem, entry, 11, replays=1, path=path) for path in cpu_paths()]
    expected = recompute(model_of(problem, units[0]), entry, units[0])
    if entry == ESP:  # It lies on kinks, where rounding decides the slope.
        expected = {name: value for name, value in expected.items() if "gradient_norm" not in name}
    for path, unit in zip(cpu_paths(), units):
        assert_agree(unit, expected, 2e-9, path)
    error = norm(outputs(units[-1])[0] - np.r_[expected["x"][0], expected["y"][0]])
    assert error <= units[-1]["output_tolerance"] + 1e-12 <= 1e-9


@each_kink
def test_regularized_esp_and_proximal_steps_at_kinks(problem):
    unit = inspect(problem, {**ESP, "regularization": 0.2}, 9, replays=0)
    model = model_of(problem, unit)
    np.testing.assert_allclose(outputs(unit)[0], model.saddle(unit["sample"], 0.2), atol=1e-9)

    ppm = {"name": "ppm", "step": 2, "iterations": 2, "batch": 4, "output": "last"}
    unit = inspect(problem, ppm, 3, replays=1)
    for output, sample in zip(outputs(unit), samples_of(unit)):
        v = np.r_[np.zeros(model.X.size), model.Y.project(np.zeros(model.Y.size))]
        for batch in unit["indices"].reshape(2, 4):
            v = model.proximal_point(v, 2, sample[batch])
        np.testing.assert_allclose(output, v, atol=1e-9)


@each_kink
def test_the_constants_and_promises_hold(problem):
    saddlesweep("check", one_unit(problem))


@pytest.mark.parametrize("name", ["classifier", "dro", "groups"])
def test_default_steps_learn_with_the_hinge(name):
    """An estimate of beta would be about 0 away from the kinks, and huge on one."""
    algorithms = [{"name": method, "iterations": 3000} for method in ("gda", "eg", "ogda")]
    file = results({"problem": {"name": name, "loss": "hinge", "dim": 5, "mu_x": 0.05}, "n": 100,
                    "seeds": 2, "replays": 0, "algorithms": algorithms,
                    "measures": ["excess_primal_empirical_risk"]})
    assert (file["excess_primal_empirical_risk"] < 0.05).all()


def test_cvar_of_too_few_rows_gives_up_on_the_features():
    """All rows then have the loss log 2, and lie on the kink together."""
    file = results({"problem": {"name": "dro", "alpha": 0.02, "dim": 4}, "n": 500, "seeds": 3,
                    "algorithms": ["esp"]})
    assert (file["x"][..., :-1] == 0).all() and (file["accuracy"] == 0.5).all()
    np.testing.assert_allclose(file["x"][..., -1], np.log(2), atol=1e-12)
    np.testing.assert_allclose(file["argument_stability"], 0, atol=1e-12)


def test_esp_takes_the_least_of_the_optimal_etas():
    """With alpha n whole, every eta between two losses is optimal."""
    problem = {"name": "dro", "alpha": 0.8, "dim": 2, "rows": 900}
    unit = inspect(problem, ESP, 20, replays=0)
    model, (x,) = model_of(problem, unit), unit["x"]
    losses = np.sort(model.loss(model.signed(unit["sample"]) @ x[:-1]))
    assert losses[4] - losses[3] > 1e-4
    assert x[-1] == pytest.approx(losses[3], abs=1e-12)


def test_weights_that_are_zero_but_for_rounding_predict_nothing():
    """Without a ridge ESP's 0 is extrapolated, and the average at t = 1 is the start."""
    problem = {"name": "dro", "alpha": 0.02, "dim": 4, "mu_x": 0}
    file = results({"problem": problem, "n": 300, "seeds": 3, "replays": 0, "algorithms": [
        "esp", {"name": "gda", "step": 1e-18, "iterations": 2}]})
    assert (file["x"][0, ..., :-1] == 0).all() and file["x"][1, ..., :-1].any()
    assert (file["accuracy"] == 0.5).all()


@pytest.mark.parametrize("name", ["cvar", "chi2 hinge"])
def test_the_primal_measures_of_dro_do_not_show_the_error_of_eta(name):
    """A step this short leaves w and eta at 0, where every row has one loss."""
    file = results({"problem": KINKS[name], "n": 12, "seeds": 4, "replays": 0,
                    "algorithms": [{"name": "gda", "step": 1e-18, "iterations": 1}]})
    loss = np.log(2) if name == "cvar" else 1
    np.testing.assert_allclose(file["primal_risk"], loss, atol=1e-10)
    assert (file["risk"] > loss + 0.2).all()
    assert file["weak_risk"].item() == pytest.approx(file["strong_risk"].mean(), abs=1e-9)


def test_weak_measures_with_the_hinge_and_groups():
    problem, entry = KINKS["groups hinge"], {"name": "sgda", "step": 0.3, "iterations": 30}
    file = results({"problem": problem, "n": 12, "seeds": 10, "replays": 0, "algorithms": [entry]})
    units = [inspect(problem, entry, 12, seed, replays=0) for seed in range(10)]
    model = model_of(problem, units[0])
    rows, points = model.population, [(unit["x"][0], unit["y"][0]) for unit in units]
    for name, samples in (("weak_risk", [rows] * 10),
                          ("weak_empirical_risk", [unit["sample"] for unit in units])):
        shares = [(sample[:, None] == rows).all(2).mean(0) for sample in samples]
        best_x = model.least_weighted(rows, np.mean(
            [share * (model.membership(rows) @ y) for share, (_, y) in zip(shares, points)], 0))
        losses = [model.group_losses(x, sample) for sample, (x, _) in zip(samples, points)]
        best_y = model.Y.project(np.mean(losses, 0) / model.mu_y)
        gaps = [np.mean(model.f(x, best_y, sample) - model.f(best_x, y, sample))
                for sample, (x, y) in zip(samples, points)]
        high = np.mean(gaps) + stats.t.ppf(0.975, 9) * stats.sem(gaps)
        assert file[name + "_high"].item() == pytest.approx(high, abs=1e-5)


def test_groups_from_a_column_without_a_modulus_in_y():
    random = np.random.default_rng(4)
    features, site = random.normal(size=(24, 3)), np.arange(24) % 3
    table = np.c_[features, site, features[np.arange(24), site] > 0]
    np.savetxt("rows.csv", table, delimiter=",", header="a,b,c,site,label", comments="")
    problem = {"name": "groups", "mu_x": 0.05, "mu_y": 0}
    unit = inspect({**problem, "data": "rows.csv", "group": "site"}, ESP, 40, replays=0)
    model = model_of(problem, unit)
    expected = model.saddle(unit["sample"])
    assert model.Y.size == 3 and (expected[-3:] > 0.01).sum() >= 2
    assert norm(outputs(unit)[0] - expected) <= unit["output_tolerance"] <= 1e-5
    assert unit["worst_group_accuracy"] == pytest.approx(
        model.scores(unit["x"][0], model.population)["worst_group_accuracy"])


@pytest.mark.parametrize("loss", ["logistic", "hinge"])
def test_without_a_ridge_esp_has_the_least_norm(loss):
    """Two equal columns must share their weight. The hinge's problem is a linear program."""
    random = np.random.default_rng(5)
    features = random.normal(size=(60, 3))
    data = write_libsvm(features[:, [0, 1, 2, 2]], labels_for(features, random))
    problem = {"name": "classifier", "loss": loss, "mu_x": 0, "data": data, "scale": "none"}
    unit = inspect(problem, ESP, 80, replays=0)
    rows = np.delete(unit["sample"], 3, axis=1)
    if loss == "hinge":
        signed = rows[:, :3] * rows[:, 3:]
        w = linprog(np.r_[0, 0, 0, np.ones(80)], -np.c_[signed, np.eye(80)], -np.ones(80),
                    bounds=[(None, None)] * 3 + [(0, None)] * 80).x[:3]
    else:
        w = type(model_of(problem, unit))(rows, 80, mu_x=0).saddle(rows)
    assert norm(unit["x"][0] - w[[0, 1, 2, 2]] / [1, 1, 2, 2]) <= unit["output_tolerance"] <= 1e-6


@pytest.mark.parametrize("rows, dim, share", [(60, 3000, 0.01), (40, 150, 1), (400, 60, 0.1)],
                         ids=["wide and sparse", "wide and dense", "tall and sparse"])
def test_the_hinge_agrees_with_liblinear(rows, dim, share):
    random = np.random.default_rng(6)
    features = random.normal(size=(rows, dim)) * (random.random((rows, dim)) < share)
    features[0, -1] = 1
    problem = {"name": "classifier", "loss": "hinge", "mu_x": 0.01}
    data = write_libsvm(features, labels_for(features, random))
    unit = inspect({**problem, "data": data}, ESP, rows)
    svm = LinearSVC(C=100 / rows, loss="hinge", dual=True, fit_intercept=False, tol=1e-11,
                    max_iter=10**6, random_state=0)
    for x, sample in zip(unit["x"], samples_of(unit)):
        np.testing.assert_allclose(x, svm.fit(sample[:, :-1], sample[:, -1]).coef_[0], atol=1e-8)


def test_esp_on_unscaled_rows_too_many_and_too_wide_to_factor():
    """Past 2,048 each way, only the Hessian's diagonal is left as a preconditioner."""
    random, size, ridge = np.random.default_rng(8), 2200, 1e-3
    features = random.normal(size=(size, size)) * (random.random((size, size)) < 0.01)
    features *= np.logspace(-1, 2, size)
    labels = labels_for(features, random)
    problem = {"name": "classifier", "data": write_libsvm(features, labels), "scale": "none",
               "replace": False, "mu_x": ridge, "radius": 1000}
    w = results({"problem": problem, "n": size, "seeds": 1,
                 "replays": 0, "measures": ["risk"], "algorithms": ["esp"]})["x"].ravel()
    gradient = ridge * w - features.T @ (labels * expit(-labels * (features @ w))) / size
    assert norm(gradient) / ridge < 1e-8


@pytest.mark.parametrize("name", ["l2", "cvar", "groups hinge"])
def test_the_bits_do_not_depend_on_the_replays_or_the_other_seeds(name):
    """Replays start from the unit's own solution, also those in a later pack."""
    sweep = {"problem": {**KINKS[name], "rows": 200}, "n": 60, "algorithms": ["esp"]}
    many = results({**sweep, "seeds": 5, "replays": 11})
    for replays in 0, 2, 9:
        few = results({**sweep, "seeds": [3, 4], "replays": replays})
        for measure in "x", "strong_risk", "excess_primal_empirical_risk":
            assert np.array_equal(few[measure], many[measure][:, :, 3:])
        if replays:
            assert np.array_equal(few["argument_stability"],
                                  many["argument_stability"][:, :, 3:, :replays])


@pytest.mark.heavy
@pytest.mark.parametrize("problem", [
    {"name": "classifier", "eps": [0, 0.05, 0.5]},
    {"name": "classifier", "eps": 0.02, "attack": "linf"},
    {"name": "dro", "alpha": [0.01, 0.1, 0.9]},
    {"name": "dro", "ambiguity": "chi2"},
    {"name": "groups"},
], ids=["l2", "linf", "cvar", "chi2", "groups"])
def test_every_measure_is_present_on_degenerate_rows(problem):
    """One-hot columns depend on each other, and put far more rows on a kink than there are weights.
    A sample of 10 may have one class only."""
    random = np.random.default_rng(7)
    features = np.hstack([np.eye(k)[random.integers(k, size=1000)] for k in (2, 3, 3, 4, 5)])
    data = write_libsvm(features, labels_for(features, random, noise=0.5))
    file = results({"problem": {**problem, "data": data, "loss": ["logistic", "hinge"]},
                    "n": [10, 100, 2000], "seeds": 2, "replays": 2, "algorithms": ["esp"]})
    kinds = "_risk", "_error", "_stability", "_moment", "_variance"
    measures = [name for name in file if name.endswith(kinds)]
    assert len(measures) > 15
    assert not [name for name in measures if np.isnan(file[name]).any()]
    if problem["name"] == "classifier" and 0 in np.atleast_1d(problem["eps"]):
        assert (file["argument_stability"] < 1e-9).mean() > 0.05


@pytest.mark.parametrize("problem, message", [
    ({"name": "dro", "alpha": 1.5}, "at most 1"),
    ({"name": "groups", "data": "rows.csv", "group": "site"}, "at most 64 groups"),
])
def test_refusals(problem, message):
    lines = [f"{i / 7},{i % 70},{i % 2}\n" for i in range(140)]
    Path("rows.csv").write_text("a,site,label\n" + "".join(lines))
    assert message in saddlesweep("run", one_unit(problem), expect=2).stderr
