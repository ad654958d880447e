"""A mistake in a typed text gets its line, a caret and its cause, before anything is compiled."""

import pytest
from harness import saddlesweep, write_sweep

W = "min w[dim]\n"
DOUBLING = "g0(a) = sin(a)\n" + "".join(f"g{i + 1}(a) = g{i}(g{i}(a))\n" for i in range(40))

# The part to be marked stands between braces.
PROBLEMS = [
    (W + "f = w's + {ridge}", "neither defined nor given"),
    (W + "f = (w's - {y})^2", "label, target or class"),
    (W + "f = {dot(w, s)}", "u'v"),
    (W + "f = {W}'s", "neither defined nor given"),
    (W + "f = {miss}^2\nmiss = w's", "line 3 gives it one"),
    (W + "measure m = {miss}\nmiss = w's\nf = miss", "line 3 gives it one"),
    (W + "measure m = w's\nf = {m}", "is a measure"),
    (W + "unused = 2*{eps}\nf = w's", "'eps' is never used"),
    (W + "{w} = 2\nf = w's", "already defined on line 1"),
    (W + "f = {w*s}", "must be a number, and this is a vector of size dim"),
    ("min a[2], b[3]\nf = {a'b}", "a vector of size 2, and a vector of size 3"),
    ("min A[2, 2]\nf = sum({A + A[1]})", "a matrix of 2 by 2, and a vector of size 2"),
    (W + "f = {w@2}", "A@v"),
    (W + "f = {logistic(w's)}", "no function 'logistic'"),
    (W + "f = {huber(w's)}", "huber(a, k)"),
    (W + "g(a, b) = a*b\nf = {g(w's)}", "1 argument to g(a, b)"),
    (W + "g(a) = {g(a)}\nf = g(w's)", "no function 'g' is defined before"),
    (W + "f = exp{(}w's\nmeasure m = 1", "lacks its ')'"),
    (W + "f = w's\n  {+} |w|^2", "goes on only while a bracket is open"),
    (W + "f = w's {-}\n  |w|^2", "put ( ) around"),
    (W + "f = 2{w}'s", "an operator"),
    (W + "f = 0 < w's {<} 1", "do not chain"),
    (W + "f = {1.2.3}*w's", "not a well-formed number"),
    (W + "f = w's{;} g = 1", "end of the line"),
    (W + "f = w's + {\"}); system(1); //", "a number or a name"),
    (W + "f = w{’}s", "ASCII"),
    ("{minimize} w[dim]", "starts with min, max"),
    ("min w[dim] in {sphere(1)}", "ball(R), box(LOW, HIGH) or simplex"),
    (W + "min u[{w's}]", "depends only on keys and sizes"),
    (W + "min b from {w[1]}", "cannot depend on a variable"),
    (W + "f = {E(w's)}", "may hold no variable"),
    (W + "f = {auc(w's)}", "only in a measure"),
    (W + "f = w's + {normal()}", "only after draw, fixed or from"),
    (W + "f = label*w's + {target}", "uses both"),
    (W + "f = {norm(w, 3)}", "1, 2 or inf"),
    (W + "g(u) = 2*u\nf = w'{grad(g, s)}", "gives a number"),
    (W + "assume {smooth} = 1", "mu_x, mu_y, beta"),
    (W + "{auxiliary} eta", "in box(LOW, HIGH)"),
    (W + "f = " + "(" * 199 + "({(}" + "w's" + ")" * 201, "nested more than 200 deep"),
    (W + "f = w's" + " + 1" * 5000, "limit of 20000 characters"),
    (W + DOUBLING + "f = g40(w's)", "past the limit"),
    (W + "g(u) = sin(u)\nf = {repeat(g, w's, 100000)}", "past the limit"),
]
UPDATES = [
    ("v = v - {rate}*P(v)", "neither defined nor given"),
    ("v = v - h*P({v.x})", "must be a point"),
    ("v = v - {h*P(v).x}", "a point, and the x of a point"),
    ("{v.x = v.y}", "the x of a point, and the y of a point"),
    ("state m = 0\n{m = m + P(v)}\nv = v - m", "a point of zeros is 0*v"),
    ("if {f(v) > 0}: v = v - h*P(v)", "only t, T, n and keys"),
    ("{if} t > 1:\n  v = v - h*P(v)", "on the same line"),
    ("if t > 1: g = P(v)\nv = v - h*{g}", "no value here"),
    ("m = {m}/2 + P(v)\nv = v - h*m", "declare it with `state`"),
    ("v = v - h*{grad(f, v)}", "gradient is P(v)"),
    ("{.}x = 1", "expected a name"),
    ("{t} = 1\nv = v/t", "the run's own"),
    ("g = {eps}\nv = v - h*P(v)", "'eps' is never used"),
    ("g = P(v)", "no line moves the iterate"),
]


def refusal(problem, entry):
    sweep = write_sweep({"problem": problem, "n": 5, "seeds": 1, "algorithms": [entry]})
    return saddlesweep("plan", sweep, expect=2, timeout=60).stderr


def check(marked, cause, kind, refusal_of):
    before, _, rest = marked.rpartition("{")
    part, _, after = rest.partition("}")
    said = refusal_of({kind: before + part + after, **({"eps": 1} if "eps" in marked else {})})
    shown, carets = said.splitlines()[-2:]
    assert cause in said and set(carets) == {" ", "^"}, said
    if "}" in marked:
        assert f"line {before.count(chr(10)) + 1} of {kind}" in said, said
        assert shown[carets.index("^"):len(carets)] == part, said


@pytest.mark.parametrize("marked, cause", PROBLEMS, ids=[cause for _, cause in PROBLEMS])
def test_a_mistake_in_a_problem(marked, cause):
    check(marked, cause, "define", lambda keys: refusal(keys, "sgda"))


@pytest.mark.parametrize("marked, cause", UPDATES, ids=[cause for _, cause in UPDATES])
def test_a_mistake_in_an_update(marked, cause):
    check(marked, cause, "update", lambda keys: refusal("quadratic", {"label": "own", **keys}))


SIZED = """\
min w[size] in ball(radius)
g(u) = u/2
f = w's + w[index] + repeat(g, w[1], steps)"""


@pytest.mark.parametrize("keys, line, cause", [
    ({"size": 4}, 3, "dim = 3"), ({"index": 4}, 3, "from 1 to size = 3, not index = 4"),
    ({"radius": [1, 0]}, 1, "radius of a ball"), ({"steps": 11}, 3, "type their number"),
    ({"size": 10**9}, 1, "from 1 to 16777216"),
])
def test_a_mistake_that_only_the_keys_show(keys, line, cause):
    said = refusal({"define": SIZED, "dim": 3, "size": 3, "radius": 1, "index": 1, "steps": 1,
                    **keys}, "sgda")
    assert f"line {line} of define" in said and cause in said and said.endswith("^\n"), said


@pytest.mark.parametrize("style", ["", ">"])
def test_lines_that_yaml_would_join(style):
    problem = f"problem:\n  define: {style}\n    min w[dim]\n    f = w's\n"
    sweep = write_sweep(problem + "n: 5\nseeds: 1\nalgorithms: [sgda]\n")
    assert "write `define: |`" in saddlesweep("plan", sweep, expect=2).stderr


def test_a_key_that_the_text_never_names():
    assert "ridge" in refusal({"define": W + "f = w's", "ridge": 1}, "sgda")
