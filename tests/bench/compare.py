"""Times saddlesweep beside the baselines, on one core.

A row is problem:algorithm:dim:n:replays. The baseline is charged for its solver alone, and
saddlesweep for its whole process, less the start-up of an empty sweep.
"""

import argparse
import math
import os
import random
import statistics
import time
from dataclasses import astuple, dataclass

# These would hold a recent OpenBLAS to an older kernel.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import baselines  # noqa: E402
import numpy as np  # noqa: E402
import timing  # noqa: E402

ROWS = """quadratic:sgda:50:64:7 quadratic:sgda:50:64:1 quadratic:sgda:5:64:7
quadratic:sgda:400:64:7 quadratic:gda:50:1000:7 logistic:sgda:50:1024:7 auc:sgda:22:1000:7
logistic:eg:50:4096:7 logistic:eg:200:2048:15""".split()
STEP = {
    ("quadratic", "sgda"): "1/t",
    ("quadratic", "gda"): "1/t",
    ("logistic", "sgda"): "1/(0.1*(t+100))",
    ("logistic", "eg"): "0.003",
    ("auc", "sgda"): "1/sqrt(T)",
}
TRAJECTORIES = 32
BASELINE_SECONDS = 3.0


@dataclass(frozen=True)
class Row:
    problem: str
    algorithm: str
    dim: int
    n: int
    replays: int

    @classmethod
    def parse(cls, text: str) -> "Row":
        problem, algorithm, *sizes = text.split(":")
        return cls(problem, algorithm, *map(int, sizes))

    def __str__(self) -> str:
        return ":".join(map(str, astuple(self)))


def random_rows(count: int, seed: int) -> list[Row]:
    rng = random.Random(seed)

    def size(low: int, high: int) -> int:
        return round(math.exp(rng.uniform(math.log(low), math.log(high))))

    rows = []
    for number in range(count):
        problem, algorithm = list(STEP)[number % len(STEP)]
        replays = size(1, TRAJECTORIES - 1)
        n = size(max(8, replays + 1), 20_000)
        rows.append(Row(problem, algorithm, size(2, 1000), n, replays))
    return rows


def baseline_step_seconds(row: Row) -> float:
    """The least CPU time seen for one step of one trajectory."""
    rng = np.random.default_rng(1)
    z = rng.standard_normal((row.n + row.replays, row.dim))
    if row.problem != "quadratic":
        z /= np.linalg.norm(z, axis=1, keepdims=True)
        z = np.column_stack((z, np.sign(z[:, 0] + 0.1 * rng.standard_normal(len(z)))))
    z, fresh = z[: row.n], np.concatenate((z[:1], z[row.n:]))

    def seconds(steps: int) -> float:
        start = time.process_time()
        getattr(baselines, row.algorithm)(row.problem, z, fresh, steps)
        return time.process_time() - start

    # What it costs to copy the neighbouring samples is not part of a step.
    seconds(1)
    steps, fixed = 8, min(seconds(1) for _ in range(2))
    while seconds(steps) < 0.15 + 2 * fixed:
        steps *= 2
    return (min(seconds(steps) for _ in range(2)) - fixed) / ((steps - 1) * len(fresh))


def compare(binary: str, row: Row) -> tuple[float, float]:
    """Seconds for one step of one trajectory: the baseline's and saddlesweep's."""
    theirs, ours = baseline_step_seconds(row), math.inf
    seeds = max(1, TRAJECTORIES // (row.replays + 1))
    trajectories = seeds * (row.replays + 1)
    steps = max(1, int(BASELINE_SECONDS / theirs / trajectories))
    algorithm = dict(name=row.algorithm, iterations=steps, step=STEP[row.problem, row.algorithm])
    problem = dict(name=row.problem, dim=row.dim)
    sweep = timing.one_cell(problem, algorithm, row.n, seeds, row.replays)
    for _ in range(3):  # In turn, so that both meet the same noise.
        ours = min(ours, timing.work_seconds(binary, sweep))
        theirs = min(theirs, baseline_step_seconds(row))
    return theirs, ours / (steps * trajectories)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("rows", nargs="*", default=ROWS)
    parser.add_argument("--random", type=int, metavar="COUNT", help="draw this many rows instead")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    given = parser.parse_args()
    rows = [Row.parse(text) for text in given.rows]
    if given.random:
        rows = random_rows(given.random, given.seed)
        print(f"shapes drawn with --seed {given.seed}")
    timing.stay_on_one_core()
    print(f"{'row':32}{'baseline ns':>14}{'saddlesweep ns':>16}{'ratio':>8}")
    ratios = []
    for row in rows:
        theirs, ours = compare(given.binary, row)
        ratios.append(theirs / ours)
        print(f"{row!s:32}{theirs * 1e9:14.1f}{ours * 1e9:16.1f}{ratios[-1]:8.2f}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
