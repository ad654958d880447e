"""The built-in algorithms. Each is one update, which returns the point it adds to the average."""

import itertools
import math

import numpy as np

from .solvers import Product, solve


class Run:
    """One trajectory on one sample."""

    def __init__(self, problem, sample, indices, settings):
        self.problem, self.sample, self.settings = problem, sample, settings
        self.indices = iter(indices)
        self.feasible = Product(problem.X, problem.Y)
        self.is_x = np.arange(self.feasible.size) < problem.X.size
        self.v = self.feasible.project(np.zeros(self.feasible.size))
        self.t = self.gradients = 0
        self.projected = set()

    def draw(self):
        size = self.settings["batch"]
        if size == "full":
            return self.sample
        return self.sample[list(itertools.islice(self.indices, size))]

    def operator(self, v, rows=None):
        rows = self.draw() if rows is None else rows
        self.gradients += len(rows)
        return self.problem.operator(v, rows, self.settings["regularization"])

    def project(self, v):
        nearest = self.feasible.project(v)
        if not np.allclose(nearest, v, rtol=1e-13, atol=0):
            self.projected.add(self.t)
        return nearest

    def with_best_response(self, v):
        x, ridge = v[self.is_x], self.settings["regularization"]
        return np.concatenate([x, self.problem.best_y(x, self.sample, ridge)])


def gda(run, h):
    before = run.v
    run.v = run.project(before - h * run.operator(before))
    return before


def ppm(run, h):
    rows, before, ridge = run.draw(), run.v, run.settings["regularization"]
    after = solve(lambda v: v - before + h * run.problem.operator(v, rows, ridge),
                  run.feasible, before)
    run.v = run.project(before - h * run.operator(after, rows))
    return run.v


def eg(run, h):
    middle = run.project(run.v - h * run.operator(run.v))
    run.v = run.project(run.v - h * run.operator(middle))
    return middle if run.settings["output"] == "midpoint" else run.v


def ogda(run, h):
    current = run.operator(run.v)
    previous = run.previous if run.t > 1 else current
    run.v, run.previous = run.project(run.v - h * (2 * current - previous)), current
    return run.v


def gdmax(run, h):
    before = run.v = run.with_best_response(run.v)
    run.v = run.project(before - h * run.is_x * run.operator(before))
    if run.t == run.T:
        run.v = run.with_best_response(run.v)
    return before


def agda(run, h):
    before = run.v
    run.v = run.project(run.v - h * run.is_x * run.operator(run.v))
    run.v = run.project(run.v - h * ~run.is_x * run.operator(run.v))
    return before


DECAYING = "1/(mu*t + beta^2/mu)"
ALGORITHMS = {
    "esp": {},
    "gda": {"update": gda, "step": DECAYING},
    "sgda": {"update": gda, "step": DECAYING, "iterations": "n^4", "batch": 1},
    "ppm": {"update": ppm, "step": "1/(2*beta)"},
    "eg": {"update": eg, "step": "1/(4*beta)"},
    "ogda": {"update": ogda, "step": "1/(4*beta)"},
    "gdmax": {"update": gdmax, "step": "mu/beta^2"},
    "sgdmax": {"update": gdmax, "step": "mu/beta^2", "batch": 1},
    "agda": {"update": agda, "step": DECAYING, "iterations": "n", "batch": 1, "output": "last"},
}
DEFAULTS = {"iterations": "n^2", "batch": "full", "output": "average", "regularization": 0}


def formula(text):
    code = compile(str(text).replace("^", "**"), "formula", "eval")
    return lambda **symbols: eval(code, {"sqrt": math.sqrt, "log": math.log}, symbols)


def train(problem, sample, indices, entry, defaults):
    """The output of an entry of `algorithms`, and the counts of its run."""
    symbols = {"n": len(sample), "mu": problem.mu, "beta": problem.beta}
    if problem.mu <= 0 and "mu" in defaults.get("step", ""):
        defaults = {**defaults, "step": "1/(beta*sqrt(T))"}
    settings = {**DEFAULTS, **defaults, **entry}
    settings["regularization"] = formula(settings["regularization"])(**symbols)
    if "update" not in settings:
        counts = {"iterations": np.nan, "gradients": np.nan}
        return problem.saddle(sample, settings["regularization"]), counts

    run = Run(problem, sample, indices, settings)
    run.T = T = round(formula(settings["iterations"])(**symbols))
    step_x, step_y = formula(settings["step"]), formula(settings.get("step_y", settings["step"]))
    total = np.zeros(run.feasible.size, np.longdouble)
    for run.t in range(1, T + 1):
        h = np.where(run.is_x, step_x(t=run.t, T=T, **symbols), step_y(t=run.t, T=T, **symbols))
        total += settings["update"](run, h)
    assert next(run.indices, None) is None, "the program drew more indices"
    output = run.v if settings["output"] == "last" else (total / T).astype(float)
    counts = {"iterations": T, "gradients": run.gradients}
    return output, {**counts, "projected_share": len(run.projected) / T}
