"""Layers that are wide enough for every way in which a batch becomes matrix products."""

import numpy as np
import pytest

from .compare import assert_agree, cpu_paths, inspect, results, samples_of

DIM, FIRST, SECOND, STEP, T = 150, 27, 19, 0.1, 3
SHAPES = [(FIRST, DIM), (SECOND, FIRST), (SECOND,), (DIM, 3)]
TEXT = f"""\
min A[{FIRST}, dim] from normal({FIRST}, dim), B[{SECOND}, {FIRST}] from normal({SECOND}, {FIRST})/5
min c[{SECOND}] from 0.1, D[dim, 3]
f = (c'relu(B@relu(A@s)) + range(3)'(D's) - target)^2/2
"""

# The first adds its gradient to the point, and the second has it written to a vector.
UPDATES = [{"name": "sgda"}, {"update": "g = P(v)\nv = v - h*g*(t > 0)"}]


def problem_on_rows(share):
    random = np.random.default_rng(0)
    rows = random.normal(size=(90, DIM)) * (random.random((90, DIM)) < share) / (share * DIM) ** 0.5
    np.savetxt("rows.csv", np.column_stack([rows, random.normal(size=90)]), delimiter=",")
    return {"define": TEXT, "data": "rows.csv", "label": DIM + 1, "scale": "none"}


def gradient(x, rows):
    ends = np.cumsum([np.prod(shape) for shape in SHAPES])
    a, b, c, d = (part.reshape(shape) for part, shape in zip(np.split(x, ends), SHAPES))
    s, target = rows[:, :-1], rows[:, -1]
    first = np.maximum(s @ a.T, 0)
    second = np.maximum(first @ b.T, 0)
    error = (second @ c + s @ d @ [1, 2, 3] - target) / len(rows)
    by_second = np.outer(error, c) * (second > 0)
    by_first = by_second @ b * (first > 0)
    parts = by_first.T @ s, by_second.T @ first, error @ second, np.outer(error @ s, [1, 2, 3])
    return np.concatenate([part.ravel() for part in parts])


def entry_of(update, batch):
    return {**update, "step": STEP, "iterations": T, "batch": batch, "output": "last"}


def check(problem, update, batch, direction=gradient, path=None):
    unit = inspect(problem, entry_of(update, batch), 20, path=path)
    points = []
    for sample in samples_of(unit):
        x = unit["start"]
        for rows in sample[unit["indices"][:T * batch].reshape(T, batch)]:
            x = x - STEP * direction(x, rows)
        points.append(x)
    assert_agree(unit, {"x": np.array(points)}, 1e-11, f"{update} on {path}")


@pytest.mark.parametrize("share", [1, 0.2], ids=["dense", "sparse"])
@pytest.mark.parametrize("batch", [1, 23, 70])
def test_a_network_follows_backpropagation(share, batch):
    problem = problem_on_rows(share)
    for update in UPDATES:
        for path in cpu_paths():
            check(problem, update, batch, path=path)


def test_each_way_to_read_the_gradient_of_one_row_sees_all_of_it():
    """Only loops over its elements can read a layer's gradient from the two factors."""
    def check_step(step, direction, **keys):
        check(problem, {"update": f"g = P(v)\nv = v - h*({step})", **keys}, 1,
              lambda x, rows: direction(x, gradient(x, rows), rows))

    problem = problem_on_rows(1)
    check_step("g/sqrt(1 + |g|^2)", lambda x, g, rows: g / np.sqrt(1 + g @ g))
    check_step("g/(1 + max(g.x)) + g.x[200]", lambda x, g, rows: g / (1 + g.max()) + g[199])
    check_step("g + P(v - g/9)/2", lambda x, g, rows: g + gradient(x - g / 9, rows) / 2)
    check_step("tanh(P(g))", lambda x, g, rows: np.tanh(gradient(g, rows)))
    check_step("g/sqrt(1 + |g|^2)", lambda x, g, rows: (g + x) / np.sqrt(1 + (g + x) @ (g + x)),
               regularization=1)


@pytest.mark.parametrize("share", [1, 0.2], ids=["dense", "sparse"])
def test_the_other_lanes_change_no_bit(share):
    """Lanes share all rows, most of them, or few, as the replays and seeds beside them decide."""
    entries = [{**entry_of(update, batch), "label": f"{i}-{batch}"}
               for i, update in enumerate(UPDATES) for batch in (1, 23, 64, 70)]
    sweep = {"problem": problem_on_rows(share), "algorithms": entries, "n": [8, 90],
             "measures": ["euclidean_stability"]}
    alone = results({**sweep, "seeds": 1, "replays": 7})["x"]
    among_others = results({**sweep, "seeds": 4, "replays": 1})["x"]
    np.testing.assert_array_equal(alone[..., 0, :], among_others[..., 0, :])
    assert np.isfinite(alone).all()
