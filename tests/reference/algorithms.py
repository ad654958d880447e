"""The built-in algorithms. Each is one update, which returns the point it adds to the average."""

import functools
import math

import numpy as np

from .solvers import Product, Simplex, solve

# The streams of random numbers that `inspect` saves, each in the order used.
STREAMS = ("indices", "noise", "row_uniforms", "row_normals", "update_uniforms", "update_normals")


def parts_of(feasible, start=0):
    """Each simple set, with its coordinates."""
    if not isinstance(feasible, Product):
        yield feasible, slice(start, start + feasible.size)
        return
    for part, end in zip(feasible.parts, feasible.ends):
        yield from parts_of(part, start + end - part.size)


class Run:
    """One agent's trajectory on its share of one sample."""

    def __init__(self, problem, sample, unit, settings, agent):
        agents = settings["agents"]
        self.problem, self.sample, self.settings = problem, sample[agent::agents], settings
        self.streams = {name: iter(np.reshape(unit.get(name, []), (agents, -1))[agent])
                        for name in STREAMS}
        self.agent = agent
        self.feasible = Product(problem.X, problem.Y)
        self.is_x = np.arange(self.feasible.size) < problem.X.size
        self.v = self.feasible.project(unit.get("start", np.zeros(self.feasible.size)))
        self.t = self.gradients = 0
        self.projected = set()

    def take(self, stream, count):
        return np.fromiter(self.streams[stream], int if stream == "indices" else float, count)

    def draw(self):
        """The random numbers that the problem takes with a row follow it, as further columns."""
        size = self.settings["batch"]
        if size == "full":
            return self.sample
        noise = [self.take("row_" + kind, size * count).reshape(size, count)
                 for kind, count in getattr(self.problem, "row_noise", {}).items()]
        own, owner = np.divmod(self.take("indices", size), self.settings["agents"])
        assert (owner == self.agent).all()
        return np.hstack([self.sample[own], *noise])

    def clipped(self, gradient):
        clip = self.value_of("clip")
        return np.concatenate([side * clip / max(clip, np.linalg.norm(side))
                               for side in self.problem.split(gradient)])

    def operator(self, v, rows=None):
        rows = self.draw() if rows is None else rows
        self.gradients += len(rows)
        if "clip" in self.settings:
            mean = np.mean([self.clipped(self.problem.operator(v, row[None])) for row in rows], 0)
        else:
            mean = self.problem.operator(v, rows)
        if self.settings.get("sigma"):
            mean = mean + self.value_of("sigma") * self.take("noise", len(v))
        return mean + self.settings["regularization"] * v

    def value(self, v, rows):
        x, y = self.problem.split(v)
        ridge = self.settings["regularization"] / 2 * (x @ x - y @ y)
        return self.problem.f(x, y, rows).mean() + ridge

    def project(self, v):
        nearest = self.feasible.project(v)
        if not (abs(nearest - v) <= 1e-13 * abs(v)).all():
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


def extragradient_step(run, h, base):
    """Returns the midpoint."""
    rows = run.draw()
    first = run.value_of("midpoint_step") if "midpoint_step" in run.settings else h
    middle = run.project(base - first * run.operator(run.v, rows))
    rows = rows if run.settings.get("same_batch") else run.draw()
    run.v = run.project(base - h * run.operator(middle, rows))
    return middle


def eg(run, h):
    middle = extragradient_step(run, h, run.v)
    return middle if run.settings["output"] == "midpoint" else run.v


def eag(run, h):
    before = run.v
    if run.t == 1:
        run.start = before
    extragradient_step(run, h, before + (run.start - before) / (run.t + 1))
    return before


def adam(run, h):
    beta1, beta2 = run.settings.get("beta1", 0.9), run.settings.get("beta2", 0.999)
    before, gradient = run.v, run.operator(run.v)
    m, s = run.moments if run.t > 1 else (0, 0)
    m, s = run.moments = beta1 * m + (1 - beta1) * gradient, beta2 * s + (1 - beta2) * gradient**2
    direction = m / (1 - beta1**run.t) / (np.sqrt(s / (1 - beta2**run.t)) + 1e-8)
    run.v = run.project(before - h * direction)
    return before


def mirror(run, h):
    before, step = run.v, h * run.operator(run.v)
    after = before - step
    for part, coordinates in parts_of(run.feasible):
        if isinstance(part, Simplex):
            weights = before[coordinates] * np.exp(-step[coordinates])
            after[coordinates] = weights / weights.sum()
    run.v = run.project(after)
    return before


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
    for _ in range(run.settings.get("y_steps", 1) if run.problem.Y.size else 0):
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
    "eag": {"update": eag, "step": "1/(8*beta)", "output": "last"},
    "adam": {"update": adam, "step": "1/sqrt(dim*T)", "batch": 1, "output": "last"},
    "mirror": {"update": mirror, "step": DECAYING, "iterations": "n^4", "batch": 1},
}
DEFAULTS = {"iterations": "n^2", "batch": "full", "output": "average", "regularization": 0,
            "agents": 1, "local_steps": 1, "topology": "full"}


@functools.cache
def formula(text):
    code = compile(str(text).replace("^", "**"), "formula", "eval")
    return lambda **symbols: eval(code, {"sqrt": math.sqrt, "log": math.log}, symbols)


def mix(runs, topology):
    points = np.array([run.v for run in runs])
    shifts = (-1, 0, 1) if topology == "ring" else range(len(runs))
    for run, v in zip(runs, np.mean([np.roll(points, shift, 0) for shift in shifts], 0)):
        run.v = v


def train(problem, sample, unit, entry, defaults):
    """The output of an entry of `algorithms`, and the counts of its run."""
    symbols = {"n": len(sample), "mu": problem.mu, "beta": problem.beta, "dim": unit["problem_dim"]}
    if problem.mu <= 0 and "mu" in defaults.get("step", ""):
        defaults = {**defaults, "step": "1/(beta*sqrt(T))"}
    settings = {**DEFAULTS, **defaults, **entry}
    settings["regularization"] = formula(settings["regularization"])(**symbols)
    if "update" not in settings:
        counts = {"iterations": np.nan, "gradients": np.nan}
        return problem.saddle(sample, settings["regularization"]), counts

    runs = [Run(problem, sample, unit, settings, agent) for agent in range(settings["agents"])]
    T = round(formula(settings["iterations"])(**symbols))
    settings.setdefault("step_y", settings["step"])
    total, averaged = np.zeros(runs[0].feasible.size, np.longdouble), 0
    for t in range(1, T + 1):
        for run in runs:
            run.t, run.T = t, T
            run.value_of = lambda key: formula(settings.get(key, 0))(t=t, T=T, **symbols)
            h = np.where(run.is_x, run.value_of("step"), run.value_of("step_y"))
            point = settings["update"](run, h)
            if point is not None:
                total, averaged = total + point, averaged + 1
        if len(runs) > 1 and t % settings["local_steps"] == 0:
            mix(runs, settings["topology"])
    for name in STREAMS:
        assert all(next(run.streams[name], None) is None for run in runs), f"{name} are left over"
    last = np.mean([run.v for run in runs], 0)
    output = last if settings["output"] == "last" else (total / averaged).astype(float)
    return output, {"iterations": T, "gradients": sum(run.gradients for run in runs),
                    "projected_share": np.mean([len(run.projected) for run in runs]) / T}
