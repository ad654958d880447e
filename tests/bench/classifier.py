"""Times `esp` with seven replays on `classifier` beside scikit-learn's fastest solver, on one core.

A row is features:nonzeros:n, with 0 nonzeros for dense rows. For the logistic loss, each of
scikit-learn's solvers gets the loosest tolerance at which all eight of its points are within
--accuracy of the optimum, and starts from its last point if it can. For the hinge there is only
LinearSVC. It sometimes stops far off at any tolerance, so it just gets --accuracy as that.

scikit-learn is charged for `fit` alone, and saddlesweep for its whole process, less the same sweep
with one seed.
"""

import argparse
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import timing
from numpy.typing import NDArray
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

ROWS = ["24:0:2000", "123:0:2000", "784:0:2000", "123:14:2000", "47236:74:2000"]
RIDGE, REPLAYS, SEEDS = 1e-3, 7, 5
LOSSES = ["logistic", "hinge"]
SOLVERS = ["newton-cholesky", "newton-cg", "lbfgs", "liblinear"]

Sample = tuple[Any, NDArray[np.float64]]


def make_rows(features: int, nonzeros: int, count: int) -> Sample:
    """Scaled as by `scale: auto`, with its intercept. Sparse columns are as uneven as words."""
    rng = np.random.default_rng(1)
    if nonzeros:
        columns = (features ** rng.random(count * nonzeros)).astype(np.int32)
        rows = np.repeat(np.arange(count, dtype=np.int32), nonzeros)
        x = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), shape=(count, features))
        x.data = np.sqrt(x.data)
    else:
        mixing = np.eye(features) + rng.standard_normal((features, features)) / np.sqrt(features)
        x = sparse.csr_matrix(rng.standard_normal((count, features)) @ mixing)
    x.data = np.round(x.data * np.sqrt(count / np.sum(x.data**2)), 5)
    scores = x @ rng.standard_normal(features)
    noisy = 2 * (scores - scores.mean()) / scores.std() + rng.logistic(size=count)
    x = sparse.hstack([x, np.ones((count, 1))]).tocsr()
    return x if nonzeros else x.toarray(), np.where(noisy > 0, 1.0, -1.0)


def neighbours(population: Sample, n: int) -> list[Sample]:
    rng, (x, labels) = np.random.default_rng(2), population
    draws = np.tile(rng.integers(len(labels), size=n), (1 + REPLAYS, 1))
    for draw in draws[1:]:
        draw[rng.integers(n)] = rng.integers(len(labels))
    return [(x[draw], labels[draw]) for draw in draws]


def fit(solver: str, tolerance: float, samples: list[Sample]) -> tuple[float, NDArray[np.float64]]:
    keys = dict(C=1 / (RIDGE * len(samples[0][1])), fit_intercept=False, tol=tolerance)
    model = (LogisticRegression(solver=solver, warm_start=True, max_iter=1000, **keys)
             if solver in SOLVERS else LinearSVC(loss="hinge", dual=True, max_iter=10**5, **keys))
    start = time.process_time()
    points = [model.fit(*sample).coef_[0].copy() for sample in samples]
    return time.process_time() - start, np.array(points)


def best_of_scikit_learn(loss: str, samples: list[Sample], accuracy: float) -> tuple[float, str]:
    if loss == "hinge":
        return min(fit("LinearSVC", accuracy, samples)[0] for _ in range(2)), "LinearSVC"
    exact = fit("newton-cg", 1e-12, samples)[1]
    times = []
    for solver in SOLVERS:
        if solver == "newton-cholesky" and exact.shape[1] > 200:
            continue  # It is then many times slower than the others, or out of memory.
        for tolerance in 10.0 ** np.arange(np.log10(accuracy), -13, -1):
            seconds, points = fit(solver, tolerance, samples)
            if np.linalg.norm(points - exact, axis=1).max() <= accuracy:
                times.append((min(seconds, fit(solver, tolerance, samples)[0]), solver))
                break
    return min(times)


def unit_seconds(binary: str, data: Path, loss: str, n: int) -> float:
    problem = dict(name="classifier", data=str(data), loss=loss, scale="none", mu_x=RIDGE,
                   radius=1000)

    def seconds(seeds: int) -> float:
        sweep = timing.one_cell(problem, dict(name="esp"), n, seeds, REPLAYS)
        sweep["measures"] = ["argument_stability"]
        return min(timing.run_cost(binary, sweep).seconds for _ in range(2))

    first, seeds = seconds(1), SEEDS
    while (more := seconds(1 + seeds) - first) < max(0.2, first):
        seeds *= 4
    return more / seeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("rows", nargs="*", default=ROWS)
    parser.add_argument("--losses", nargs="+", default=LOSSES, choices=LOSSES)
    parser.add_argument("--accuracy", type=float, default=2e-10,
                        help="by default the bound that saddlesweep proves")
    options = parser.parse_args()
    timing.stay_on_one_core()
    warnings.simplefilter("ignore")
    print(f"{'row':16}{'loss':10}{'solver':16}{'its ms':>9}{'our ms':>9}{'ratio':>7}")
    for row in options.rows:
        features, nonzeros, n = map(int, row.split(":"))
        population = make_rows(features, nonzeros, 2 * n)
        with tempfile.TemporaryDirectory() as folder:
            data = Path(folder, "rows.txt")
            dump_svmlight_file(*population, str(data), zero_based=False)
            for loss in options.losses:
                theirs, solver = best_of_scikit_learn(loss, neighbours(population, n),
                                                      options.accuracy)
                ours = unit_seconds(options.binary, data, loss, n)
                print(f"{row:16}{loss:10}{solver:16}{theirs * 1e3:9.1f}{ours * 1e3:9.1f}"
                      f"{theirs / ours:7.1f}", flush=True)


if __name__ == "__main__":
    main()
