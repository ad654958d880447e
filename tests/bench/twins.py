"""Times typed twins beside the built-in problems and algorithms, on one core.

The rows are those of compare.py and sparse.py, but for `quadratic`, which has an exact mean. Each
side is charged for its whole process, less the same sweep with one step.
"""

import argparse
import tempfile
from pathlib import Path

import compare
import sparse
import timing

PROBLEMS = {
    "logistic": """min w[dim] in ball(radius_x)
max y[dim] in ball(radius_y)
f = softplus(-label*w'(s + y)) + mu_x/2*|w|^2 - penalty/2*|y|^2""",
    "auc": """reach = radius*largest_norm
min w[dim] in ball(radius), a in box(-reach, reach), b in box(-reach, reach)
max alpha in box(-2*reach, 2*reach)
p = E(label > 0)
miss = w's - where(label > 0, a, b)
f = (where(label > 0, 1 - p, p)*(miss^2 - 2*label*(1 + alpha)*w's) - p*(1 - p)*alpha^2
     + mu_x/2*(|w|^2 + a^2 + b^2))""",
    "classifier": "min w[dim] in ball(radius)\nf = softplus(-label*w's) + mu_x/2*|w|^2",
}
UPDATES = {
    "sgda": dict(update="v = v - h*P(v)"),
    "eg": dict(update="u = proj(v - h*P(v))\ndraw\nv = v - h*P(u)", batch="full"),
}
SECONDS = 1.0


def twin_of(sweep: timing.Sweep) -> timing.Sweep:
    problem, entry = dict(sweep["problem"]), dict(sweep["algorithms"][0])
    problem["define"] = PROBLEMS[problem.pop("name")]
    entry.update(UPDATES[entry.pop("name")], label="twin", output="average")
    return dict(sweep, problem=problem, algorithms=[entry])


def seconds(binary: str, sweep: timing.Sweep, steps: int) -> float:
    entry = dict(sweep["algorithms"][0], iterations=steps)
    return timing.run_cost(binary, dict(sweep, algorithms=[entry])).seconds


def ratio(binary: str, built_in: timing.Sweep, rounds: int) -> float:
    """The twin's speed over the built-in's."""
    sweeps = [dict(sweep, measures=["euclidean_stability"], shortcuts=dict(stopping=False))
              for sweep in (built_in, twin_of(built_in))]
    fixed = [min(seconds(binary, sweep, 1) for _ in range(3)) for sweep in sweeps]
    wanted = max(SECONDS, 2 * fixed[0])  # or the noise of reading a large file would swamp it
    steps, took = 16, 0.0
    while took < wanted / 4:
        steps *= 4
        took = seconds(binary, sweeps[0], steps) - fixed[0]
    steps = int(steps * wanted / took)
    times = [[seconds(binary, sweep, steps) for sweep in sweeps] for _ in range(rounds)]
    theirs, ours = (min(column) - start for column, start in zip(zip(*times), fixed))
    return float(theirs / ours)


def dense_sweep(row: compare.Row) -> timing.Sweep:
    problem = dict(name=row.problem, dim=row.dim, **compare.KEYS[row.problem])
    entry = dict(name=row.algorithm, step=compare.STEP[row.problem, row.algorithm])
    return timing.one_cell(problem, entry, row.n, 1, row.replays)


def sparse_sweep(row: str, data: Path) -> timing.Sweep:
    features, nonzeros, n, replays = map(int, row.split(":"))
    sparse.save_rows(data, *sparse.make_rows(features, nonzeros, n))
    problem = dict(name="classifier", data=str(data), scale="none", intercept=False,
                   mu_x=sparse.RIDGE, radius=sparse.RADIUS)
    return timing.one_cell(problem, dict(name="sgda", step=sparse.STEP), n, 1, replays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("rows", nargs="*", default=[
        row for row in compare.ROWS + sparse.ROWS if not row.startswith("quadratic")])
    parser.add_argument("--rounds", type=int, default=3, help="of which the best counts")
    given = parser.parse_args()
    timing.stay_on_one_core()
    ratios = []
    for row in given.rows:
        with tempfile.TemporaryDirectory() as folder:
            sweep = (sparse_sweep(row, Path(folder, "rows.svm")) if row[0].isdigit()
                     else dense_sweep(compare.Row.parse(row)))
            ratios.append(ratio(given.binary, sweep, given.rounds))
        print(f"{row:32}{ratios[-1]:8.2f}", flush=True)
    print(timing.summary(ratios))


if __name__ == "__main__":
    main()
