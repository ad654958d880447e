"""Default keys learn on real data, and give way to the keys that a sweep gives."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import yaml
from harness import records, run_sweep, saddlesweep, write_sweep
from sklearn.datasets import dump_svmlight_file, load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize, scale

N, SEEDS = 500, 4


def tumours():
    """Columns whose sizes differ by a factor of a million."""
    return load_breast_cancer(return_X_y=True)


def digits():
    """Constant columns, and one class against nine."""
    features, digit = load_digits(return_X_y=True)
    return features, digit == 8


def census():
    """Sparse columns of 0 and 1 that add up to constants, and a rare, large amount."""
    random = np.random.default_rng(0)
    levels = pd.DataFrame(np.minimum(random.geometric(0.4, (3000, 8)), 12)).astype(str)
    amount = 1e5 * random.random(3000) * (random.random(3000) < 0.1)
    features = np.c_[pd.get_dummies(levels), amount]
    score = features[:, :-1] @ random.normal(size=features.shape[1] - 1) + features[:, -1] / 2e4
    return features, score + random.logistic(size=3000) > np.quantile(score, 0.8)


def news():
    """More words than rows, in rows of norm 1."""
    random = np.random.default_rng(0)
    topic = random.integers(0, 2, 1000)
    words = random.integers(0, 600, (1000, 30))
    words[:, :4] = random.integers(0, 60, (1000, 4)) + 40 * topic[:, None]
    counts = scipy.sparse.csr_matrix((np.ones(words.size), words.ravel(), 30 * np.arange(1001)))
    return normalize(counts.toarray()), topic


def scikit_learn_scores(features, labels):
    rows = features if np.allclose(np.linalg.norm(features, axis=1), 1) else scale(features)
    scores = []
    for sample in np.random.default_rng(0).integers(len(rows), size=(SEEDS, N)):
        model = LogisticRegression(max_iter=1000).fit(rows[sample], labels[sample])
        scores.append([model.score(rows, labels),
                       roc_auc_score(labels, model.decision_function(rows))])
    return dict(zip(["accuracy", "auc"], np.mean(scores, axis=0)))


def shortfalls(data, problems, algorithms):
    features, labels = data()
    dump_svmlight_file(features, labels, "rows")
    reference = scikit_learn_scores(features, labels)
    found = {}
    for problem in problems:
        score = "auc" if problem == "auc" else "accuracy"
        sweep = {"problem": {"name": problem, "data": "rows"}, "n": N, "seeds": SEEDS,
                 "replays": 0, "algorithms": algorithms, "measures": [score]}
        with h5py.File(run_sweep(sweep, out=f"{problem}.h5")) as out:
            for algorithm, ours in zip(algorithms, out[score][()]):
                found[problem, algorithm] = reference[score] - ours.mean()
    return found


@pytest.mark.heavy
@pytest.mark.parametrize("data", [tumours, digits, census, news])
def test_esp_and_sgda_score_as_scikit_learn_does(data):
    found = shortfalls(data, ["logistic", "auc"], ["esp", "sgda"])
    assert {case: gap for case, gap in found.items() if not gap < 0.03} == {}


@pytest.mark.heavy
def test_every_other_algorithm_comes_close():
    others = "gda agda mirror adam eg eag ogda ppm gdmax sgdmax".split()
    found = shortfalls(tumours, ["logistic", "auc"], others)
    assert {case: gap for case, gap in found.items() if not gap < 0.05} == {}


@pytest.mark.parametrize("keys, algorithms", [
    ({"name": "dro", "lambda": [0.01, 0.1, 10]}, ["sgda", "eg", "eag"]),
    ({"name": "classifier", "loss": "hinge", "radius": [0.1, 15], "mu_x": [0.001, 10]},
     ["agda", "ogda"]),
    ({"name": "groups", "mu_y": [0, 0.1]}, ["adam", "mirror"]),
], ids=lambda case: case["name"] if "name" in case else "")
def test_default_steps_follow_the_keys(keys, algorithms):
    features, labels = tumours()
    dump_svmlight_file(features[:, :6], labels, "rows")
    start = {"name": "gda", "label": "start", "step": 1, "iterations": 1}
    risk = "primal_empirical_risk" if keys["name"] == "groups" else "empirical_risk"
    sweep = {"problem": {**keys, "data": "rows"}, "n": 60, "seeds": 2, "replays": 0,
             "measures": [risk, "accuracy"], "algorithms": ["esp", start, *algorithms]}
    with h5py.File(run_sweep(sweep)) as out:
        least, first, *risks = out[risk][()].mean(axis=-1)
        exact, _, *scores = out["accuracy"][()].mean(axis=-1)
    assert (risks - least < (first - least) / 10).all()
    assert (scores > exact - 0.05).all()


def test_default_steps_follow_the_scale_of_the_rows():
    """Features 2^20 times as large make the same problem with steps 2^-40 times as long."""
    features, labels = tumours()
    steps = []
    for factor in 1, 2**20:
        dump_svmlight_file(factor * np.round(8 * scale(features[:, :6])) / 8, labels, "rows")
        problem = {"name": "classifier", "data": "rows", "scale": "none", "mu_x": 0,
                   "radius": 16 / factor}
        sweep = write_sweep({"problem": problem, "n": 20, "seeds": 1, "algorithms": ["sgda"]})
        steps.append(records("plan", sweep, "--explain")[0]["step"] * factor**2)
    assert steps[1] == pytest.approx(steps[0])


def small_sweep(algorithm="sgda", **keys):
    Path("rows").write_text("1 1:3 2:1\n0 1:-1 2:2\n0 2:5\n1 1:4\n")
    return {"problem": {"name": "logistic", "data": "rows", **keys}, "n": 3, "seeds": 2,
            "replays": 0, "algorithms": [algorithm], "measures": ["risk"]}


def stored(sweep):
    with h5py.File(run_sweep(sweep, "--overwrite")) as out:
        kept = yaml.safe_load(out.attrs["sweep"])
        return {**kept["problem"], **kept["algorithms"][0], "mu_y": out["problem_mu_y"][()].item()}


def test_another_scale_brings_back_the_defaults_of_synthetic_rows():
    plain = {"mu_x": 0.1, "penalty": 1.1, "radius_x": 2, "iterations": "n^4",
             "step": "1/(mu*t + beta^2/mu)", "step_y": "1/(mu*t + beta^2/mu)", "scale": "unit"}
    assert plain.items() <= stored(small_sweep(scale="unit")).items()
    assert plain.items() <= stored({**small_sweep(), "problem": "logistic"}).items()
    assert plain.items().isdisjoint(stored(small_sweep()).items())


@pytest.mark.parametrize("keys, penalty", [({"penalty": 1.1}, 1.1), ({"radius_x": 40}, 440)])
def test_the_radius_and_the_penalty_follow_each_other(keys, penalty):
    assert stored(small_sweep(**keys))["mu_y"] == pytest.approx(penalty / 11)


def test_the_step_in_y_follows_a_given_step():
    assert stored(small_sweep({"name": "sgda", "step": 0.01}))["step_y"] == 0.01


def test_stored_values_take_the_place_of_defaults():
    run_sweep(small_sweep(scale="unit"))
    larger = {**small_sweep(), "seeds": 3, "algorithms": ["sgda", "gda"]}
    said = saddlesweep("run", write_sweep(larger), "-o", "out.h5").stderr
    assert "problem.scale=unit" in said
    larger["problem"]["scale"] = "unit"
    with h5py.File("out.h5") as grown, h5py.File(run_sweep(larger, out="fresh.h5")) as fresh:
        assert grown.attrs["sweep"] == fresh.attrs["sweep"]
        assert (grown["risk"][()] == fresh["risk"][()]).all()
