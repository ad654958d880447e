"""What the language's manual says of kinks, names, layout, rows and identity."""

from pathlib import Path

import numpy as np
import pytest
from harness import run_sweep, saddlesweep, write_sweep
from scipy import stats
from scipy.special import logsumexp

from .compare import assert_agree, inspect, read, results

ONE_STEP = {"name": "gda", "step": 1, "iterations": 1, "output": "last"}
NO_MOVE = {**ONE_STEP, "output": "average"}
ROWS = {"dim": 3, "rows": 20}

# A term in a variable u, where it is taken, and its value and gradient there.
KINKS = [
    ("abs(u) + 2*relu(u) + 4*|u|", 0, 0, 0),
    ("|u| + 2*norm(u, 1) + 4*norm(u, inf) + 8*sqrt(u'u)", [0, 0], 0, [0, 0]),
    ("|u|^2 + |u|^3 + norm(u, 2)^2", [0, 0], 0, [0, 0]),
    ("grad(square, u)[1]", [0, 0], 0, [2, 0]),
    ("max(u[2], u[1]) + 2*min(u[1], u[2])", [1, 1], 3, [2, 1]),
    ("max(u) + 2*min(u)", [1, 2, 2, 1], 4, [2, 1, 0, 0]),
    ("norm(u, inf) + argmax(u)", [1, -2, 2, 2], 5, [0, -1, 0, 0]),
    ("max(u, 0) + 2*max(0, u) + 4*min(u, 0) + 8*min(0, u)", 0, 0, 5),
    ("sum(clamp(u, 0, 1))", [-1, 0, 1, 2], 2, [0, 1, 1, 0]),
    ("sum(huber(u, 2))", [-3, 1, 2], 6.5, [-2, 1, 2]),
    ("u^0 - 2*u^1 + u^1.5", 0, 1, -2),
    ("u*stop(u^2)", 3, 27, 9),
    ("sum(where(u > 0, sqrt(u) + log(u), 3*u))", [-1, 0, 1], -2, [3, 3, 1.5]),
    ("where(u == 0, 2*u, 1/u) + where(u < 1, u, exp(1000 + u)^2)", 0, 0, 3),
    ("where(u[1] > 0, |log(u)|*sum(u/0), u[2])", [-1, 2], 2, [0, 1]),
    ("where(u[1] > 2, u[2], u[u[1]]*u[2]) + where(u[1] > 0, 0, log(-1)*u[1])", [3, 5], 5, [0, 1]),
    ("where(u > 2, u, u*sum(A[u]))", 3, 3, 1),
    ("sum(grad(of_numbers, log(u)))", [-1, 1], 0, [0, 2]),
    ("log(1 + exp(u)) + log(sum(exp(u*range(2))))", 800, 2400, 3),
]
VALUES = [
    ("-2^2 + 2^3^2 + 2^-1", 508.5), ("range(2)'range(2)^2", 25),
    ("range(2)'A@range(2)", 18), ("(not 1 == 2) + 2*(1 or 0 and 0) + 4*(1 + 1 > 1)", 7),
    ("8/2/2 - 1 - 1", 0), ("mod(-one, 3) + floor(-one/2) + ceil(-one/2) + sign(one - 1)", 1),
    ("A[2*one][2] + A[1, 2] + |A|^2", 20), ("sum(range(5)[2..4])", 9), ("(-2*one)^3", -8),
    ("min + draw + fixed(score)", 13), ("spread", 3), ("range(2)[3*one]", np.nan),
    ("range(2)[one - 1]", np.nan), ("range(2)[1.5*one]", np.nan), ("sum(A[3*one])", np.nan),
]


def literal(numbers):
    if np.ndim(numbers) == 0:
        return numbers
    return " + ".join(f"{a}*(range({len(numbers)}) == {j + 1})" for j, a in enumerate(numbers))


def test_kinks_branches_and_spelling():
    lines = ["min A[2, 2] from 2, one from 1", "square(a) = |a|^2",
             "of_numbers(a) = sum(where(a == a, a^2, 0))"]
    for i, (term, at, _, _) in enumerate(KINKS):
        lines += [f"min u{i}{list(np.shape(at)) or ''} from {literal(at)}", f"g{i}(u) = {term}"]
    lines += ["f = " + " + ".join(f"g{i}(u{i})" for i in range(len(KINKS))),
              "min = 2", "draw = 3", "score = 4", "fixed(max) = 2*max",
              "spread = (one +  # a comment, with a )", "", "          range(2)[\n2])",
              *(f"measure m{i} = {text}" for i, (text, _) in enumerate(VALUES))]
    file = results({"problem": {"define": "\n".join(lines), **ROWS}, "n": 2, "seeds": 1,
                    "replays": 0, "algorithms": [ONE_STEP, {**NO_MOVE, "label": "start"}],
                    "measures": ["risk", *(f"m{i}" for i in range(len(VALUES)))]})
    moved, start = file["x"][:, 0, 0]
    slopes = iter(start - moved)
    assert [next(slopes) for _ in range(5)] == [0] * 5
    for term, at, _, slope in KINKS:
        np.testing.assert_allclose([next(slopes) for _ in range(np.size(at))], slope, 0, 1e-12,
                                   err_msg=term)
    assert file["risk"][1] == pytest.approx(sum(value for _, _, value, _ in KINKS))
    for i, (text, value) in enumerate(VALUES):
        np.testing.assert_allclose(file[f"m{i}"][1], value, 1e-14, err_msg=text)


def test_steps_over_all_rows_may_hold_steps_of_each_row():
    text = """min w[dim] from 1
              halved(u) = u/2
              moved = repeat(halved, s, 2)
              f = w'moved
              step(u) = u - E(u'moved*moved)
              measure own = sum(repeat(step, w, 3)) + 0*auc(f)"""
    unit = inspect({"define": text, **ROWS}, NO_MOVE, 5, replays=0)
    moved = unit["population"][:, :-1] / 4
    step = np.eye(3) - moved.T @ moved / len(moved)
    assert_agree(unit, {"own": np.linalg.matrix_power(step, 3).sum()}, 1e-14)


def test_a_linear_model_ignores_the_branch_that_no_row_takes():
    text = "min w[dim], b from -1\nf = where(abs(label) > 2, log(b)*w's, b*(w's + label))"
    unit = inspect({"define": text, **ROWS}, ONE_STEP, 5, replays=0)
    *features, label = unit["sample"].mean(0)
    assert_agree(unit, {"x": [*features, -1 - label]}, 1e-14)


DRAWN = """
fixed first = normal(2), second = uniform()
draw tails = student(nu), table = 10*normal(2, 3) + 100
draw shared = first, flat = second + uniform(2)
draw again = table[2][1] - tails
max p[3] in simplex, q in box(2, 3)
min A[2, 3] from normal(2, 3), c[2] in ball(1) from 3*range(2)
auxiliary eta in box(-2, -1)
max r[2] from first
f = sum(A*table)/100 + c'flat + |A|^2 + eta*tails + p'range(3)*q + r'shared + again
assume L = 7*nu, f_min = -n
measure corner = A[2][1] + 10*A[1][2]
"""


def test_the_layout_of_points_and_of_drawn_rows():
    sweep = {"problem": {"define": DRAWN, "nu": 3, "rows": 2000}, "n": 50, "seeds": 2, "replays": 0,
             "algorithms": [NO_MOVE], "measures": ["risk", "corner"]}
    saddlesweep("inspect", write_sweep(sweep), "--n", 50, "--seed", 1, "-o", "unit.h5")
    unit = read("unit.h5")
    tails, table, shared, flat, again = np.split(unit["population"], [1, 7, 9, 11], 1)
    assert stats.kstest(tails[:, 0], stats.t(3).cdf).pvalue > 1e-4
    assert stats.kstest(table.ravel(), stats.norm(100, 10).cdf).pvalue > 1e-4
    assert stats.kstest(flat.ravel() - flat.min(), "uniform").pvalue > 1e-4
    assert (shared == shared[0]).all()
    np.testing.assert_array_equal(again, table[:, 3:4] - tails)

    (A, c, eta), y = np.split(unit["x"][0], [6, 8]), unit["y"][0]
    np.testing.assert_allclose([*c * np.sqrt(5), *eta], [1, 2, -1])
    np.testing.assert_allclose(y, [1 / 3, 1 / 3, 1 / 3, 2, *shared[0]])
    f = table @ A / 100 + flat @ c + A @ A + (again - tails)[:, 0] + 4 + shared[0] @ shared[0]
    assert_agree(unit, {"risk": f.mean(), "corner": A[3] + 10 * A[1], "problem_L": 21,
                        "problem_f_min": -50}, 1e-12)

    # A start depends on the seed, and what is fixed on neither that nor n.
    file = results({**sweep, "n": [5, 50]})
    assert (file["y"][..., -2:] == shared[0]).all()
    assert (file["x"][0, 1, 1, :6] == A).all() and (file["x"][0, 1, 0, :6] != A).all()


def write_table(name, count, seed):
    random = np.random.default_rng(seed)
    table = np.column_stack([random.normal(size=(count, 2)), random.choice([10, 3, 7], count),
                             random.integers(2, size=count)])
    Path(name).write_text("a,kind,b,site\n" + "".join(
        f"{a},{kind:.0f},{b},{['west', 'east'][int(site)]}\n" for a, b, kind, site in table))
    return table[:, :2], table[:, 2], 1 - table[:, 3]


def check_on_files(text, f, own):
    """`f` and `own` take x and the columns of a table, whose groups are from 0."""
    tables = {"": write_table("train.csv", 30, 0), "test_": write_table("test.csv", 11, 1)}
    problem = {"define": text, "data": "train.csv", "test": "test.csv", "label": "kind",
               "group": "site", "scale": "none"}
    unit = inspect(problem, ONE_STEP, 9, replays=0)
    for prefix, table in tables.items():
        assert_agree(unit, {prefix + "risk": f(unit["x"][0], tables[""], *table).mean(),
                            prefix + "own": own(unit["x"][0], *table)}, 1e-12)
    return unit, tables["test_"]


def test_a_target_and_groups_of_files():
    """A mean in f is the population's on test rows too, and one in a measure is not."""
    def f(x, population, s, target, group):
        longest = np.linalg.norm(population[0], axis=1).max()
        return (s @ x - target + population[1].mean()) ** 2 * (group + 1) / 2 / longest

    unit, table = check_on_files(
        "min w[dim]\nf = (w's - target + E(target))^2*group/groups/largest_norm\n"
        "measure own = (target - E(target))^2 + w'E(s)",
        f, lambda x, s, target, group: target.var() + s.mean(0) @ x)
    np.testing.assert_array_equal(unit["test"], np.column_stack(table))


def test_the_classes_of_files():
    def ranks(kind):
        return np.searchsorted([3, 7, 10], kind)

    def f(x, population, s, kind, group):
        scores = s @ x.reshape(3, 2).T
        return logsumexp(scores, 1) - scores[np.arange(len(s)), ranks(kind)] + group + 1

    unit, (s, kind, group) = check_on_files(
        "min W[classes, dim]\nf = logsumexp(W@s) - W[class]'s + group\n"
        "score own = argmax(W@s) == class",
        f, lambda x, s, kind, group: np.mean((s @ x.reshape(3, 2).T).argmax(1) == ranks(kind)))
    np.testing.assert_array_equal(unit["test"], np.column_stack([s, ranks(kind) + 1, group]))


NETWORK = """\
fixed tilt = normal(dim), turn = normal(dim)
min A[hidden, dim] from normal(hidden, dim), b[hidden] from 1
units = tanh(A@(s + tilt*turn/9))
f = softplus(-label*b'units) + ridge*|units - b|^2 + sin(sum(units))
"""
GRID = {"problem": {"define": NETWORK, **ROWS, "hidden": [2, 5], "ridge": [0, "1/n"]},
        "n": [4, 9], "seeds": 3, "replays": 1, "measures": ["risk", "euclidean_stability"],
        "algorithms": [{"name": "sgda", "step": 0.1, "iterations": 20, "batch": 3}]}


def with_keys(sweep, **keys):
    return {**sweep, "problem": {**sweep["problem"], **keys}}


def assert_same_bits(file, other, names):
    for name in names:
        np.testing.assert_array_equal(file[name], other[name], name)


def test_a_grid_compiles_once_and_has_the_bits_of_each_unit_alone():
    grid = results(GRID)
    assert_same_bits(grid, results(GRID, ranks=3), ["x", *GRID["measures"]])
    alone = {**with_keys(GRID, hidden=5, ridge="1/n", dim=3), "n": 9, "seeds": [2]}
    alone = results(alone, env={"PATH": "/nonexistent"})
    assert_same_bits({name: grid[name][0, -1, -1, -1, -1] for name in ["x", "risk"]},
                     {name: alone[name][0, 0, 0] for name in ["x", "risk"]}, ["x", "risk"])


def test_a_file_knows_a_text_by_its_tokens_without_its_measures():
    run_sweep(GRID)
    changed = write_sweep(with_keys(GRID, define=NETWORK.replace("/9", "/8")))
    assert "define" in saddlesweep("run", changed, "-o", "out.h5", expect=2).stderr

    # The measure has parts of f in another order, and needs a fixed number before the first.
    text = NETWORK.replace("f =", "measure own = sum(units) + s[argmax(turn)]\n\n# The loss\nf=")
    larger = {**with_keys(GRID, define=text), "seeds": 4, "measures": [*GRID["measures"], "own"]}
    grown = read(run_sweep(larger))
    assert np.isfinite(grown["own"]).all()
    assert_same_bits(grown, results(larger), ["x", *larger["measures"]])
