"""Times SGD on sparse rows beside lazily scaled Numba, on one core.

A row is features:nonzeros:n:replays. Both sides run averaged, projected SGD on a ridge-penalized
logistic loss. saddlesweep is charged for its whole process, less the same sweep with one step.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import timing
from baselines import Array, compiled
from numpy.typing import NDArray

Columns = NDArray[np.uint32]

ROWS = ["300:12:8000:7", "47236:74:10000:7", "1000000:450:5000:7"]
STEP, RIDGE, RADIUS = 0.1, 1e-5, 1000.0
BASELINE_SECONDS = 6.0


def make_rows(features: int, nonzeros: int, count: int) -> tuple[Columns, Array, Array]:
    """Rows of norm 1, whose columns are as unevenly common as words are."""
    rng = np.random.default_rng(1)
    scatter, columns = rng.permutation(features), np.empty((count, nonzeros), dtype=np.uint32)
    for row in columns:
        ranks = np.unique((features ** rng.random(4 * nonzeros + 40)).astype(int))
        row[:] = np.sort(scatter[rng.choice(ranks, nonzeros, replace=False)])
    values = 0.5 + rng.random(columns.shape)
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    scores = (rng.standard_normal(features)[columns] * values).sum(axis=1)
    return columns, values, np.where(scores > np.median(scores), 1.0, -1.0)


def save_rows(data: Path, columns: Columns, values: Array, labels: Array) -> None:
    with open(data, "w") as file:
        for label, at, numbers in zip(labels, columns.tolist(), values.tolist()):
            print(int(label), *(f"{j + 1}:{v:.7g}" for j, v in zip(at, numbers)), file=file)


@compiled
def path(columns: Columns, values: Array, labels: Array, order: Columns, features: int) -> Array:
    """w is scale * v[:, 0], and v[:, 1] corrects its average."""
    v, scale, scales, squared_norm = np.zeros((features, 2)), 1.0, 0.0, 0.0
    for i in order:
        score = 0.0
        for k in range(columns.shape[1]):
            score += v[columns[i, k], 0] * values[i, k]
        scales += scale
        slope = -labels[i] / (1 + np.exp(labels[i] * scale * score))
        scale *= 1 - STEP * RIDGE
        factor = -STEP * slope / scale
        squared_norm += factor * (2 * score + factor)
        for k in range(columns.shape[1]):
            v[columns[i, k], 0] += factor * values[i, k]
            v[columns[i, k], 1] += factor * scales * values[i, k]
        if scale * scale * squared_norm > RADIUS * RADIUS:
            scale = RADIUS / np.sqrt(squared_norm)
    return (scales * v[:, 0] - v[:, 1]) / len(order)


def sweep_seconds(binary: str, data: Path, n: int, replays: int, steps: int) -> float:
    problem = dict(name="classifier", data=str(data), loss="logistic", eps=0, scale="none",
                   intercept=False, mu_x=RIDGE, radius=RADIUS)
    algorithm = dict(name="sgda", step=STEP, iterations=steps, output="average")
    sweep = timing.one_cell(problem, algorithm, n, max(1, 8 // (replays + 1)), replays)
    sweep["measures"] = ["plain_error", "argument_stability"]
    return timing.run_cost(binary, sweep).seconds


def compare(binary: str, row: str, rounds: int) -> tuple[float, float]:
    """Seconds for one step of one trajectory: the baseline's and saddlesweep's."""
    features, nonzeros, n, replays = map(int, row.split(":"))
    columns, values, labels = make_rows(features, nonzeros, n)
    rng = np.random.default_rng(2)
    sample = rng.integers(n, size=n, dtype=np.uint32)
    order = sample[rng.integers(n, size=10**8 // (nonzeros + 10))]

    def baseline() -> float:
        start = time.process_time()
        path(columns, values, labels, order, features)
        return (time.process_time() - start) / len(order)

    theirs, ours = min(baseline(), baseline()), float("inf")
    trajectories = max(1, 8 // (replays + 1)) * (replays + 1)
    steps = int(BASELINE_SECONDS / theirs / trajectories)
    with tempfile.TemporaryDirectory() as name:
        data = Path(name, "rows.svm")
        save_rows(data, columns, values, labels)
        fixed = min(sweep_seconds(binary, data, n, replays, 1) for _ in range(2))
        for _ in range(rounds):  # In turn, so that both meet the same noise.
            ours = min(ours, sweep_seconds(binary, data, n, replays, steps) - fixed)
            theirs = min(theirs, baseline())
    return theirs, ours / (steps * trajectories)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("rows", nargs="*", default=ROWS)
    parser.add_argument("--rounds", type=int, default=3, help="of which the best counts")
    given = parser.parse_args()
    timing.stay_on_one_core()
    print(f"{'row':32}{'baseline ns':>14}{'saddlesweep ns':>16}{'ratio':>8}")
    ratios = []
    for row in given.rows:
        theirs, ours = compare(given.binary, row, given.rounds)
        ratios.append(theirs / ours)
        print(f"{row:32}{theirs * 1e9:14.1f}{ours * 1e9:16.1f}{ratios[-1]:8.2f}", flush=True)
    print(timing.summary(ratios))


if __name__ == "__main__":
    main()
