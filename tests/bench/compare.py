"""Times saddlesweep beside the baselines, on one core.

A row is problem:algorithm:dim:n:replays. The baseline is charged for its solver alone, and
saddlesweep for its whole process, less the start-up of an empty sweep.
"""

import math
import os
import random
import time
from dataclasses import astuple, dataclass
from typing import Callable

# These would hold a recent OpenBLAS to an older kernel.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import baselines  # noqa: E402
import numpy as np  # noqa: E402
import timing  # noqa: E402

ROWS = """quadratic:sgda:50:64:7 quadratic:sgda:50:64:1 quadratic:sgda:5:64:7
quadratic:sgda:400:64:7 quadratic:gda:50:1000:7 logistic:sgda:50:1024:7 auc:sgda:22:1000:7
logistic:eg:50:4096:7 logistic:eg:200:2048:15 auc:sgda:400:2000:7 auc:sgda:900:2000:7""".split()
KEYS: dict[str, timing.Sweep] = {  # those of the baselines
    "quadratic": dict(mu=1, radius=100),
    "logistic": dict(mu_x=0.1, penalty=1.1, radius_x=2, radius_y=0.5, scale="unit"),
    "auc": dict(mu_x=0, radius=10, scale="unit"),
}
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
    size = timing.sizes_from(rng)
    rows = []
    for number in range(count):
        problem, algorithm = list(STEP)[number % len(STEP)]
        replays = size(1, TRAJECTORIES - 1)
        n = size(max(8, replays + 1), 20_000)
        rows.append(Row(problem, algorithm, size(2, 1000), n, replays))
    return rows


def baseline_timer(row: Row) -> Callable[[], float]:
    """Each call of the result measures the CPU time for one step of one trajectory."""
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
    while seconds(steps) < 0.1 + 2 * fixed:
        steps *= 2
    return lambda: (seconds(steps) - fixed) / ((steps - 1) * len(fresh))


def compare(binary: str, row: Row, paths: list[str | None], rounds: int) -> list[float]:
    """Seconds for one step of one trajectory: the baseline's, and saddlesweep's on each path."""
    time_baseline = baseline_timer(row)
    theirs, ours = time_baseline(), [math.inf] * len(paths)
    seeds = max(1, TRAJECTORIES // (row.replays + 1))
    trajectories = seeds * (row.replays + 1)
    steps = max(1, int(BASELINE_SECONDS / theirs / trajectories))
    algorithm = dict(name=row.algorithm, iterations=steps, step=STEP[row.problem, row.algorithm])
    problem = dict(name=row.problem, dim=row.dim, **KEYS[row.problem])
    sweep = timing.one_cell(problem, algorithm, row.n, seeds, row.replays)
    for _ in range(rounds):  # In turn, so that all meet the same noise.
        for i, path in enumerate(paths):
            ours[i] = min(ours[i], timing.run_cost(binary, sweep, path).seconds)
            theirs = min(theirs, time_baseline())
    start_up = timing.start_up_seconds(binary)
    return [theirs, *((seconds - start_up) / (steps * trajectories) for seconds in ours)]


def main() -> None:
    parser = timing.parser_of_rows(__doc__, ROWS)
    parser.add_argument("--rounds", type=int, default=3, help="of which the best counts")
    given = parser.parse_args()
    rows = [Row.parse(text) for text in given.rows]
    if given.random:
        rows = random_rows(given.random, given.seed)
        print(f"shapes drawn with --seed {given.seed}")
    timing.stay_on_one_core()
    paths = [None, given.also] if given.also else [None]
    names = [path or "saddlesweep" for path in paths]
    print(f"{'row':32}{'baseline ns':>14}" + "".join(f"{name:>13} ns   ratio" for name in names))
    ratios = []
    for row in rows:
        theirs, *ours = compare(given.binary, row, paths, given.rounds)
        ratios.append([theirs / seconds for seconds in ours])
        print(f"{row!s:32}{theirs * 1e9:14.1f}"
              + "".join(f"{own * 1e9:16.2f}{theirs / own:8.2f}" for own in ours), flush=True)
    for name, column in zip(names, zip(*ratios)):
        print(f"{name}: {timing.summary(list(column))}")


if __name__ == "__main__":
    main()
