"""The methods of jobs/methods.yaml as their papers state them, and random updates."""

import os
import random
import re
from pathlib import Path

import numpy as np
import pytest
import yaml
from harness import JOBS, saddlesweep, write_sweep
from numpy.linalg import norm

from .algorithms import train
from .compare import assert_agree, inspect, model_of, read, results, samples_of
from .problems import Logistic
from .test_typed_twins import LOGISTIC

SHIPPED = {entry["label"]: entry
           for entry in yaml.safe_load((JOBS / "methods.yaml").read_text())["algorithms"][1:]}
KEYS = {"dim": 3, "rows": 30, "mu_x": 0.1, "penalty": 1.1, "radius_x": 0.3, "radius_y": 0.05}
PROBLEMS = [{"name": "logistic"}, {"define": LOGISTIC},
            {"plugin": str(Path(__file__).with_name("plain_logistic.c"))}]


def momentum(run, h):
    run.velocity = 0.9 * getattr(run, "velocity", 0) + run.operator(run.v)
    return run.v - h * run.velocity


def adamw(run, h):
    g, (m, s) = run.operator(run.v), getattr(run, "moments", (0, 0))
    m, s = run.moments = m + (g - m) / 10, s + (g * g - s) / 1000
    m, s = m / (1 - 0.9**run.t), s / (1 - 0.999**run.t)
    return (1 - 0.01 * h) * run.v - h * m / (np.sqrt(s) + 1e-8)


def lookahead(run, h):
    run.slow = getattr(run, "slow", run.v)
    fast = run.project(run.v - h * run.operator(run.v))
    if run.t % 5 == 0:
        fast = run.slow = (run.slow + fast) / 2
    return fast


def tiada(run, h):
    g = run.operator(run.v)
    of_x, of_y = run.sums = getattr(run, "sums", 1) + np.array([g @ (g * run.is_x),
                                                                g @ (g * ~run.is_x)])
    return run.v - h * g / np.where(run.is_x, max(of_x, of_y) ** 0.6, of_y**0.4)


def storm(run, h):
    rows, (d, before) = run.draw(), getattr(run, "last", (0, run.v))
    d = run.operator(run.v, rows) + (1 - run.t ** (-2 / 3)) * (d - run.operator(before, rows))
    run.last = d, run.v
    return run.v - h * d


def svrg(run, h):
    if (run.t - 1) % run.value_of("period") == 0:
        run.snapshot, run.full = run.v, run.operator(run.v, run.sample)
    rows = run.draw()
    return run.v - h * (run.operator(run.v, rows) - run.operator(run.snapshot, rows) + run.full)


def sam(run, h):
    rows = run.draw()
    g = run.operator(run.v, rows)
    return run.v - h * run.operator(run.v + 0.05 * g / norm(g), rows)


def smoothed_gda(run, h):
    z = getattr(run, "z", run.v)
    v = run.project(run.v - h * run.is_x * (run.operator(run.v) + run.v - z))
    run.z = (z + v) / 2
    return v - h * ~run.is_x * run.operator(v)


def langevin(run, h):
    noise = np.sqrt(2 * h * run.value_of("temperature")) * run.take("update_normals", len(h))
    return run.v - h * run.operator(run.v) + noise


def zeroth_order(run, h):
    rows, u = run.draw(), run.take("update_normals", len(h))
    slope = (run.value(run.v + u / 100, rows) - run.value(run.v - u / 100, rows)) * 50
    return run.v - h * np.where(run.is_x, 1, -1) * slope * u


METHODS = {method.__name__.replace("_", "-"): method for method in (
    momentum, adamw, lookahead, tiada, storm, svrg, sam, smoothed_gda, langevin, zeroth_order)}


def check(problem, entry, update, names):
    """`update` returns what it adds to the average."""
    unit = inspect({**problem, **KEYS}, entry, n=7)
    model = model_of({"name": "logistic", **KEYS}, unit, Logistic)
    settings = {"batch": 1, "output": "last", **entry, "update": update}
    runs = [train(model, sample, unit, settings, {}) for sample in samples_of(unit)]
    x, y = np.split(np.array([output for output, _ in runs]), 2, 1)
    assert_agree(unit, {"x": x, "y": y, **{name: runs[0][1][name] for name in names}}, 1e-9,
                 entry["update"])


@pytest.mark.parametrize("label", METHODS)
def test_a_shipped_method(label):
    def update(run, h):
        before, run.v = run.v, run.project(METHODS[label](run, h))
        return before

    entry = {**SHIPPED[label], "step": 0.3, "step_y": 0.2, "iterations": 17}
    del entry["epochs"]
    assert len(entry["update"].splitlines()) <= 8
    variants = [{"agents": 3, "local_steps": 2}, {"batch": 4, "output": "average"}, {}]
    for problem, keys in zip(PROBLEMS, variants):
        check(problem, {**entry, **keys}, update, ["gradients"])


def test_a_run_goes_on_while_only_its_state_changes():
    entry = {"update": "state k = 0\nk = k + 1\nv = v + (k > 4990)", "batch": "full", "step": 1,
             "iterations": 5000}
    assert inspect({"name": "quadratic", "dim": 1}, entry, n=2, replays=0)["x"] == 10


def test_state_survives_checkpoints():
    entries = [{**SHIPPED[label], "epochs": 20000, "agents": 2}
               for label in ("tiada", "storm", "langevin")]
    sweep = {"problem": {"name": "logistic", **KEYS}, "n": 7, "seeds": 1, "replays": 1,
             "measures": ["risk"], "algorithms": entries}
    unbroken, resumed = results(sweep), 0
    for attempt in range(300):
        limit = f"{0.01 * 1.1**attempt:.3f}s"  # It grows, so that a slow machine finishes too.
        done = saddlesweep("run", write_sweep(sweep), "-o", "broken.h5", "--time-limit", limit,
                           expect=None)
        resumed += "from a checkpoint" in done.stderr
        if done.returncode != 75:
            break
    assert done.returncode == 0 and resumed > 0
    assert_agree(read("broken.h5"), {name: unbroken[name] for name in ("x", "y", "gradients")}, 0)


# $p is a point that has a name, $P any point, and $N a number.
POINTS = ["$p", "$p", "P($p)", "P_full($p)", "proj($p)", "proj($p - h*P($p))", "$p - h*P($p)",
          "proj(v - h*P(v))", "($p + $P)/2", "$p*sin($N)", "tanh($P)", "mixed($p)"]
NUMBERS = ["c", "k", "t/T", "f($p)", "sum($p.x)", "|$p|", "max($p)", "sin(c + $N)"]
STATEMENTS = ["$p = $P"] * 5 + ["v = $P", "v = proj(v - h*P($p))", "c = $N", "k = 1 + mod(t, 3)",
                                "$p.x = $p.x*sin($N) + $p.x", "$p.y = $p.y", "draw", "average $P"]
BLOCKS = ["if mod(t, 2) == 0: ", "if t > 2: ", "repeat 2: ", "repeat mod(t, 3): "]
HEAD = "state a = v + 0.1, b = 0*v, c = 1\nu = a - v\nk = t\nmixed(w) = (w + a)/2\n"
IN_PYTHON = {r"^(\w)(?=\[)": r"\1 = \1.copy(); \1", "^repeat (.*):": r"for _ in range(\1):",
             "^draw": "rows = run.draw()", "^average (.*)": r"points.append(\1)",
             "^mixed.w. =": "mixed = lambda w:"}


def random_update(seed):
    choose = random.Random(seed).choice

    def filled(form):
        return re.sub(r"\$(\w)", lambda letter: choose("vvabu") if letter[1] == "p" else
                      f"({filled(choose(POINTS if letter[1] == 'P' else NUMBERS))})", form)

    def line():
        first = filled(choose(STATEMENTS))
        return choose([lambda: first] * 3 + [lambda: f"{first}; {line()}"] * 2
                      + [lambda: choose(BLOCKS) + line()] * 2)()
    last = choose(["v - h*P(v)", "v - h*P(u)", "(v + a + b + u)/4 + c/9"])
    return HEAD + "\n".join([*(line() for _ in range(choose([1, 3, 8]))), f"v = {last}"])


def as_python(line):
    line = re.sub(r"\|(\w)\|", r"norm(\1)", line).replace(".x", "[:3]").replace(".y", "[3:]")
    indent, code = "", ""
    for part in re.split(r"(?<=:) |; ", line):
        for old, new in IN_PYTHON.items():
            part = re.sub(old, new, part)
        code += f"{indent}{part}\n"
        indent += " " * part.endswith(":")
    return code


@pytest.mark.parametrize("seed", range(int(os.environ.get("SADDLESWEEP_UPDATES", 4))))
def test_a_random_update(seed):
    text = random_update(seed)
    code = compile("".join(map(as_python, text.splitlines()[1:])), "update", "exec")
    averaged = {}

    def update(run, h):
        names = run.names = getattr(run, "names", {"a": run.v + 0.1, "b": 0 * run.v, "c": 1})
        names.update(
            v=run.v, h=h, t=run.t, T=run.T, run=run, rows=run.draw(), proj=run.project, norm=norm,
            points=averaged.setdefault(run, []), sin=np.sin, tanh=np.tanh, mod=np.mod,
            P=lambda u: run.operator(u, names["rows"]), f=lambda u: run.value(u, names["rows"]),
            P_full=lambda u: run.operator(u, run.sample))
        if "average" not in text:
            names["points"].append(run.v)
        exec(code, names)
        run.v = run.project(names["v"])
        return np.mean(names["points"] or [run.v], 0) if run.t == run.T else None

    entry = {"update": text, "step": 0.3, "step_y": 0.2, "iterations": 6, "batch": 1 + seed % 2}
    for output in "last", "average":
        check(PROBLEMS[0], {**entry, "output": output}, update, [])
