"""Definitions 1 and 3 of Li and Liu, as they read."""

import numpy as np
from numpy.linalg import norm


def refit(problem, x, rows):
    """x with its auxiliary number, if it has one, at the least of its best values."""
    return np.append(x[:-1], problem.least_eta(x[:-1], rows)) if hasattr(problem, "etas") else x


def risks(problem, x, y, rows):
    """The plain, the primal and the strong primal-dual risk on these rows."""
    primal = problem.primal_risk(refit(problem, x, rows), rows)
    dual = problem.f(problem.best_x(y, rows), y, rows).mean()
    return problem.f(x, y, rows).mean(), primal, primal - dual


def gradient_norm(problem, v, rows):
    x, y = problem.split(v - problem.operator(v, rows))
    return norm(v - np.concatenate([problem.X.project(x), problem.Y.project(y)]))


def generalization(problem, v, sample):
    x, y = problem.split(v)
    population = problem.population
    risk, primal, strong = risks(problem, x, y, population)
    risk_s, primal_s, strong_s = risks(problem, x, y, sample)
    best_y = problem.best_y(x, population)
    primal_x = refit(problem, x, population)
    excess = primal - problem.least_primal_risk()
    excess_s = primal_s - problem.least_primal_risk(sample)
    return {
        "risk": risk,
        "empirical_risk": risk_s,
        "plain_error": risk - risk_s,
        "primal_risk": primal,
        "primal_empirical_risk": primal_s,
        "primal_error": primal - primal_s,
        "excess_primal_risk": excess,
        "excess_primal_empirical_risk": excess_s,
        "excess_primal_error": excess - excess_s,
        "gradient_norm": gradient_norm(problem, v, population),
        "empirical_gradient_norm": gradient_norm(problem, v, sample),
        "strong_risk": strong,
        "strong_empirical_risk": strong_s,
        "strong_error": strong - strong_s,
        "second_moment": np.mean(problem.f(x, y, population) ** 2),
        "primal_second_moment": np.mean(problem.f(primal_x, best_y, population) ** 2),
        "saddle_variance": problem.losses_at_saddle.var(),
    }


def unseen_rows(problem, sample):
    """Rows are told apart by their values, so the population must have no repeats."""
    seen = {row.tobytes() for row in sample}
    return problem.population[[row.tobytes() not in seen for row in problem.population]]


def unseen(problem, v, sample):
    rows = unseen_rows(problem, sample)
    risk = problem.f(*problem.split(v), rows).mean() if len(rows) else np.nan
    return {"unseen_risk": risk, "unseen_error": risk - problem.f(*problem.split(v), sample).mean()}


def scores(problem, v, sample):
    groups = {"": problem.population, "empirical_": sample, "unseen_": unseen_rows(problem, sample)}
    return {prefix + name: value for prefix, rows in groups.items()
            for name, value in problem.scores(problem.split(v)[0], rows).items()}


def stabilities(problem, v, neighbours):
    x, y = problem.split(v)
    argument, uniform = [], []
    for other_x, other_y in map(problem.split, neighbours):
        rows = problem.extreme_rows(x, other_x)
        argument.append(norm(x - other_x) + norm(y - other_y))
        uniform.append(abs(problem.f(x, y, rows) - problem.f(other_x, other_y, rows)).max())
    return {"argument_stability": argument, "uniform_stability": uniform,
            "euclidean_stability": [norm(v - other) for other in neighbours]}
