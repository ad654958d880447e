"""ESP of typed problems beside CVXPY and NumPy's lstsq, on the same sample: exact.py BINARY.

Prints the CPU seconds of one solve on each side, and how far our objective or point is from theirs.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cvxpy as cp
import h5py
import numpy as np
import timing

Loss = Callable[[Any, Any, Any], Any]  # of the scores, the targets and w

LOSSES: dict[str, tuple[str, Loss]] = {
    "lasso": ("(u - target)^2 + 0.05*norm(w, 1)",
              lambda u, t, w: cp.mean(cp.square(u - t)) + 0.05 * cp.norm1(w)),
    "absolute deviations": ("abs(u - target)", lambda u, t, w: cp.mean(cp.abs(u - t))),
    "pinball": ("max(0.8*(target - u), 0.2*(u - target))",
                lambda u, t, w: cp.mean(cp.maximum(0.8 * (t - u), 0.2 * (u - t)))),
    "hinge": ("relu(1 - sign(target)*u) + 0.005*|w|^2",
              lambda u, t, w: cp.mean(cp.pos(1 - cp.multiply(np.sign(t), u)))
              + 0.005 * cp.sum_squares(w)),
    "adversarial": ("(abs(u - target) + 0.1*|w|)^2",
                    lambda u, t, w: cp.mean(cp.square(cp.abs(u - t) + 0.1 * cp.norm(w)))),
}
ROWS = "draw s = normal(dim)\ndraw target = sum(s[1..10]) + student(3)\n"


def solve(binary: str, text: str, dim: int, n: int, seeds: int) -> tuple[float, Any, Any]:
    """The seconds for one seed, and the sample and the output of the first."""
    problem = dict(define=ROWS + text, dim=dim)
    sweep = timing.one_cell(problem, dict(name="esp"), n, seeds, replays=0)
    with tempfile.TemporaryDirectory() as folder:
        path, unit, out = (Path(folder, name) for name in ("sweep.yaml", "unit.h5", "out.h5"))
        path.write_text(json.dumps({**sweep, "measures": ["empirical_risk"]}))
        timing.cost_of(binary, "inspect", path, "--algorithm", "esp", "--n", str(n), "--seed", "0",
                       "-o", unit)
        timing.cost_of(binary, "run", path, "-o", out)
        with h5py.File(unit) as first, h5py.File(out) as every:
            return float(every["seconds"][()].mean()), first["sample"][()], first["x"][0]


def beside_cvxpy(binary: str, name: str, dim: int, n: int) -> None:
    formula, loss = LOSSES[name]
    ours, rows, x = solve(binary, f"min w[dim], b\nu = w's + b\nf = {formula}", dim, n, 1)
    v = cp.Variable(dim + 1)
    objective = loss(rows[:, :-1] @ v[:-1] + v[-1], rows[:, -1], v[:-1])
    start = time.process_time()
    least = cp.Problem(cp.Minimize(objective)).solve(solver="CLARABEL")
    theirs = time.process_time() - start
    v.value = x
    print(f"{name:20} {dim:4} {n:5} {ours:8.3f} {theirs:8.3f} {objective.value - least:10.1e}",
          flush=True)


def beside_lstsq(binary: str, dim: int, n: int) -> None:
    ours, rows, x = solve(binary, "min w[dim]\nf = (w's - target)^2", dim, n, 32)
    start = time.process_time()
    for _ in range(32):
        right = np.linalg.lstsq(rows[:, :-1], rows[:, -1], rcond=None)[0]
    theirs = (time.process_time() - start) / 32
    error = np.linalg.norm(x - right) / np.linalg.norm(right)
    print(f"{'ridgeless':20} {dim:4} {n:5} {ours:8.4f} {theirs:8.4f} {error:10.1e}", flush=True)


def main() -> None:
    timing.stay_on_one_core()
    print(f"{'loss':20}  dim     n     ours   theirs difference")
    for n in 50, 100, 190, 200, 210, 400, 1000:
        beside_lstsq(sys.argv[1], 200, n)
    for dim, n in (123, 1000), (784, 1200):
        for name in LOSSES:
            beside_cvxpy(sys.argv[1], name, dim, n)


if __name__ == "__main__":
    main()
