"""Random sweeps give the same with shortcuts off, and each unit has the same bits alone."""

import numpy as np
import pytest
import scipy.sparse
from sklearn.datasets import dump_svmlight_file

from .algorithms import ALGORITHMS
from .compare import results


def sparse_file(name, random, columns):
    """Half of the columns or more are empty, as in a part of a large set of texts."""
    used = random.choice(columns, min(columns // 2, 150), replace=False)
    rows = scipy.sparse.lil_matrix((60, columns))
    for i in range(60):
        rows[i, random.choice(used, 6, replace=False)] = random.normal(size=6) / 2
    rows[0, columns - 1] = 0.5
    dump_svmlight_file(rows.tocsr(), np.arange(60) % 2, name, zero_based=False)
    return name


def random_problem(random, pick, is_sparse):
    """Its keys, of which one is an axis of two values."""
    rows = {"dim": pick(2, 7, 30), "rows": pick(20, 90)}
    ridge, radius = pick(0.02, 0.3), pick(0.3, 2, 20)
    axis = pick({"mu_x": [0.1, ridge]}, {"rows": [30, 40]})
    if is_sparse:
        columns = pick(50, 1100, 3000)
        files = [sparse_file(name, random, columns) for name in ("a.svm", "b.svm")]
        rows = {"data": files[0], "scale": pick("none", "unit")}
        axis = pick({"data": files}, {"data": files}, {"scale": ["none", "unit"]})
    linear = {**rows, "mu_x": ridge, **axis}
    margin = {**linear, "radius": radius, "intercept": pick(False, True)}
    problems = [
        {"name": "logistic", **linear, "radius_x": pick(0.3, 2), "penalty": 1.5},
        {"name": "auc", **linear, "radius": radius},
        {"name": "classifier", **margin, "eps": pick(0, 0.1)},
        {"name": "dro", **margin, "ambiguity": "chi2"},
        {"name": "groups", **margin, "mu_y": 0.5},
    ]
    return pick(*problems) if is_sparse else pick(
        *problems,
        {"name": "quadratic", "dim": rows["dim"], "mu": pick(0, 0.1, 1), "radius": radius,
         "coupling": random.uniform(-1, 1), "shift": pick([0, 2], [2, 0]),
         "noise": pick("gaussian", "sign")},
        {"name": "warped", "dim": 2, "warp_x": random.uniform(0, 0.3), "mu": [3, 2]},
        {"name": "game", "dim": 3, "rows": 20, "noise": [0.1, 0.5]},
    )


def random_entry(random, pick, name, problem):
    if name == "esp":
        return {"name": name, "regularization": 4 if problem == "warped" else 0.05}
    entry = {"name": name,
             "step": f"{random.uniform(0.05, 0.3):.3f}/" + pick("beta", "(beta*sqrt(t))"),
             "iterations": pick(3, 70, 700), "batch": pick("full", 1, 1, 3),
             "output": pick("average", "last"), "regularization": pick(0, 0, 0.1)}
    if entry["batch"] != "full":
        entry["sampling"] = pick("replace", "shuffle")
    if name in ("ppm", "gdmax", "sgdmax"):
        return {**entry, "iterations": pick(3, 20)}
    if name == "adam":  # It divides by the gradient's size, so rounding decides once that is 0.
        entry["iterations"] = 20
    return {**entry, **pick({}, {}, {}, {"clip": 0.3},
                            {"clip": 0.5, "sigma": 0.1, "iterations": 20})}


@pytest.mark.parametrize("seed", range(24))
def test_a_random_sweep(seed):
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    problem = random_problem(random, pick, is_sparse=seed % 3 == 0)
    entries = [random_entry(random, pick, name, problem["name"])
               for name in random.choice(sorted(ALGORITHMS), 4, replace=False).tolist()]
    n = pick(3, 12, 40)
    measures = ["empirical_risk", "plain_error", "argument_stability", "uniform_stability",
                "strong_risk", "excess_primal_risk"]
    sweep = {"problem": problem, "n": n, "seeds": 5, "replays": pick(1, 3, 7),
             "algorithms": entries, "measures": measures}
    fast = results({**sweep, "n": [2, n]})
    last = {key: value[-1] if isinstance(value, list) else value for key, value in problem.items()}
    plain = results({**sweep, "problem": last, "shortcuts": False})
    alone = results({**sweep, "problem": last, "seeds": [3], "replays": 1,
                     "algorithms": entries[::-1]})
    assert (fast["status"] == 1).all()
    for name in ["x", "y", *measures]:
        cell = fast[name][:, -1, -1:]
        assert name == "y" or np.isfinite(cell).all(), name
        np.testing.assert_allclose(cell, plain[name], rtol=1e-7, atol=1e-7, err_msg=name)
        own = cell[::-1, :, 3:4]
        np.testing.assert_array_equal(own[..., :1] if "stab" in name else own, alone[name], name)
