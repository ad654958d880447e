"""Samples without replacement, test files and groups, against NumPy on the files' own numbers."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from harness import saddlesweep, write_sweep
from scipy.special import softmax
from scipy.stats import chisquare
from sklearn.datasets import dump_svmlight_file

from .compare import assert_agree, inspect, results

SGDA = {"name": "sgda", "iterations": 200}
HERE = Path(__file__).parent


def table(rows, seed):
    random = np.random.default_rng(seed)
    a, b = random.normal([[3], [0]], [[2], [1]], (2, rows))
    return pd.DataFrame({"a": a, "b": b, "site": random.choice(["east", "west"], rows),
                         "outcome": np.where(b + random.normal(size=rows) > 0, "yes", "no")})


@pytest.fixture
def files():
    data, test = table(40, 0), table(25, 1)
    data.to_csv("data.csv", index=False)
    test.assign(outcome=test.outcome + ".").iloc[:, ::-1].to_csv("test.csv", index=False)
    return data, test


def unseen_of(unit):
    seen = {row.tobytes() for row in unit["sample"]}
    return unit["population"][[row.tobytes() not in seen for row in unit["population"]]]


def on_each_set(unit, measures):
    """`measures` gives f and the problem's own measures, at each of some rows."""
    sets = {"": unit["population"], "empirical_": unit["sample"], "unseen_": unseen_of(unit),
            "test_": unit["test"]}
    values = {prefix + name: value
              for prefix, rows in sets.items() for name, value in measures(rows).items()}
    for prefix in "unseen_", "test_":
        values[prefix + "error"] = values[prefix + "risk"] - values["empirical_risk"]
    return values


@pytest.mark.parametrize("replace", [True, False])
def test_each_set_of_rows_has_its_risk_and_scores(files, replace):
    data, test = files
    problem = {"name": "classifier", "data": "data.csv", "test": "test.csv", "scale": "standard",
               "group": "site and outcome", "eps": 0.1, "score_eps": 0.3, "replace": replace}
    unit = inspect(problem, SGDA, n=30)
    numbers = data[["a", "b"]]
    positive = test.outcome == "yes"
    np.testing.assert_allclose(unit["test"], np.c_[
        (test[["a", "b"]] - numbers.mean()) / numbers.std(ddof=0), 2 * positive - 1,
        2 * (test.site == "west") + positive])
    w = unit["x"][0]

    def measures(rows):
        margins = rows[:, :2] @ w * rows[:, 2] / np.linalg.norm(w)
        losses = np.logaddexp(0, (0.1 - margins) * np.linalg.norm(w))
        right = pd.DataFrame({"accuracy": margins > 0, "robust_accuracy": margins > 0.3})
        worst = right.groupby(rows[:, 3]).mean().min().add_prefix("worst_group_")
        return {"risk": losses.mean() + 0.0005 * w @ w, **right.mean(), **worst}

    assert_agree(unit, on_each_set(unit, measures), 1e-12)
    assert (len(np.unique(unit["sample"], axis=0)) < 30) == replace
    unseen = {row.tobytes() for row in unseen_of(unit)}
    assert replace or {row.tobytes() for row in unit["replacement"]} <= unseen


def test_sparse_test_rows_may_use_columns_that_the_data_leaves_empty():
    random = np.random.default_rng(2)
    rows = random.normal(size=(50, 2000)) * (random.random((50, 2000)) < 0.004)
    rows[:, 0], rows[0, -1] = random.normal(size=50), 1
    labels = np.sign(rows[:, 0])
    dump_svmlight_file(rows[:30], labels[:30], "data", zero_based=False)
    dump_svmlight_file(rows[30:], labels[30:], "test", zero_based=False)
    unit = inspect({"name": "logistic", "data": "data", "test": "test", "scale": "none"}, SGDA, 20)
    np.testing.assert_allclose(unit["test"], np.c_[rows, labels][30:], rtol=1e-14)
    x, y = unit["x"][0], unit["y"][0]

    def measures(rows):
        losses = np.logaddexp(0, -rows[:, -1] * ((rows[:, :-1] + y) @ x))
        return {"risk": losses.mean() + 0.05 * x @ x - 0.55 * y @ y}

    assert_agree(unit, on_each_set(unit, measures), 1e-12)
    assert unit["test_end"][-1] == np.count_nonzero(rows[30:])


def test_a_plug_in_with_classes_gets_the_same(files):
    for name, frame in zip(["data.csv", "test.csv"], files):
        frame.assign(outcome=np.digitize(frame.a, [2, 4]) * 10).to_csv(name, index=False)
    problem = {"plugin": str(HERE / "softmax.c"), "data": "data.csv", "test": "test.csv",
               "group": "site"}
    unit = inspect(problem, {**SGDA, "step": 0.05}, n=30)
    assert unit["test"][:, 2].tolist() == (np.digitize(files[1].a, [2, 4]) + 1).tolist()
    weights = unit["x"][0].reshape(3, 2)

    def measures(rows):
        chances, own = softmax(rows[:, :2] @ weights.T, axis=1), rows[:, 2].astype(int) - 1
        right = pd.Series(chances.argmax(1) == own)
        return {"risk": -np.log(chances[np.arange(len(rows)), own]).mean(),
                "accuracy": right.mean(),
                "worst_group_accuracy": right.groupby(rows[:, 3]).mean().min()}

    assert_agree(unit, on_each_set(unit, measures), 1e-12)

    rows = inspect({"plugin": problem["plugin"], "classes": 4, "dim": 4}, SGDA, 5)["population"]
    chances = softmax(4 * rows[:, :4], axis=1)
    drawn = chances[np.arange(len(rows)), rows[:, 4].astype(int) - 1]
    assert abs(drawn.mean() - (chances**2).sum(1).mean()) < 4 * drawn.std() / len(rows)**0.5


def test_on_fresh_draws_the_rest_of_the_block_is_unseen():
    unit = inspect({"name": "classifier", "dim": 2, "rows": "fresh", "mu_x": 0}, SGDA, n=32)
    rows = unseen_of(unit)
    risk = np.logaddexp(0, -rows[:, :2] @ unit["x"][0] * rows[:, 2]).mean()
    assert_agree(unit, {"unseen_risk": risk, "unseen_error": risk - unit["empirical_risk"]}, 1e-12)


def test_a_unit_has_the_same_bits_beside_other_seeds(files):
    problem = {"name": "groups", "data": "data.csv", "test": "test.csv"}
    sweep = {"problem": problem, "n": 30, "replays": 0, "algorithms": [SGDA]}
    together, alone = results({**sweep, "seeds": 9}), results({**sweep, "seeds": [5]})
    for name in "unseen_risk", "test_risk", "test_worst_group_accuracy":
        assert together[name].ravel()[5] == alone[name].item()


def test_samples_without_replacement_are_uniform():
    """With one row left out of five, the unseen risk tells which it is."""
    Path("data").write_text("".join(f"{i % 2} 1:{2**i}\n" for i in range(5)))
    file = results({"problem": {"name": "classifier", "data": "data", "replace": False}, "n": 4,
                    "seeds": 400, "replays": 0, "measures": ["unseen_risk"],
                    "algorithms": [{"name": "gda", "iterations": 1, "output": "last"}]})
    _, counts = np.unique(file["unseen_risk"].round(9), return_counts=True)
    assert len(counts) == 5 and chisquare(counts).pvalue > 1e-3


@pytest.mark.parametrize("problem, more, cause", [
    ({"replace": False}, {"n": 41}, "n may be at most the number of rows, 40"),
    ({"replace": False}, {"n": 40}, "leaves none for a replay"),
    ({}, {"measures": ["test_risk"]}, "test_risk needs the key `test`"),
    ({}, {"measures": ["worst_group_accuracy"]}, "needs the key `group`"),
    ({"data": None, "test": "test.csv"}, {}, "test needs `data`"),
])
def test_refusals(files, problem, more, cause):
    problem = {"name": "classifier", "data": "data.csv", **problem}
    sweep = {"problem": {key: value for key, value in problem.items() if value is not None},
             "n": 10, "seeds": 1, "algorithms": ["esp"], **more}
    assert cause in saddlesweep("plan", write_sweep(sweep), expect=2).stderr


def test_a_sample_may_be_all_the_rows(files):
    problem = {"name": "logistic", "data": "data.csv", "test": "test.csv", "replace": False}
    sweep = {"problem": problem, "n": 40, "seeds": 2, "replays": 0, "algorithms": [SGDA]}
    saddlesweep("check", write_sweep(sweep), timeout=60)
    file = results(sweep)
    assert abs(file["plain_error"]).max() < 1e-14 and np.isnan(file["unseen_risk"]).all()


def test_a_result_file_knows_its_test_rows(files):
    problem = {"name": "auc", "data": "data.csv", "test": "test.csv", "group": "site"}
    sweep = write_sweep({"problem": problem, "n": 40, "seeds": 1, "algorithms": [SGDA]})
    assert "test.csv: 25 rows" in saddlesweep("run", sweep, "-o", "out.h5").stderr
    assert "is an input" in saddlesweep("run", sweep, "-o", "test.csv", "--overwrite",
                                        expect=2).stderr
    Path("test.csv").rename("moved.csv")
    saddlesweep("run", sweep, "-o", "out.h5", "--set", "problem.test=moved.csv", "--set", "seeds=2")
    saddlesweep("table", "out.h5", "--measure", "test_worst_group_accuracy")
    table(25, 5).to_csv("test.csv", index=False)
    assert "test" in saddlesweep("run", sweep, "-o", "out.h5", "--set", "seeds=3", expect=2).stderr
