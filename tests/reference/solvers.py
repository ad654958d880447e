"""Feasible sets, and one solver for every convex problem that has no closed form here."""

from dataclasses import dataclass

import numpy as np
from numpy.linalg import norm
from scipy.optimize import root


@dataclass
class Ball:
    size: int
    radius: float

    def project(self, v):
        length = norm(v)
        return v if length <= self.radius else v * (self.radius / length)


@dataclass
class Box:
    size: int
    bound: float

    def project(self, v):
        return np.clip(v, -self.bound, self.bound)


@dataclass
class Simplex:
    size: int

    def project(self, v):
        shifts = (np.cumsum(np.sort(v)[::-1]) - 1) / np.arange(1, self.size + 1)
        return np.maximum(v - shifts.max(), 0)


class Product:
    def __init__(self, *parts):
        self.parts = parts
        self.ends = np.cumsum([part.size for part in parts])
        self.size = self.ends[-1]

    def project(self, v):
        pieces = zip(self.parts, self.ends)
        return np.concatenate([part.project(v[end - part.size:end]) for part, end in pieces])


def solve(operator, feasible, start=None):
    """The v with v = Proj(v - operator(v)), for a monotone operator.

    A root finder gets the last digits. Where it stalls, extragradient steps bring it closer.
    """

    def residual(v):
        return v - feasible.project(v - operator(v))

    v = feasible.project(np.zeros(feasible.size)) if start is None else start
    step = 1.0
    for _ in range(200):
        found = root(lambda u: residual(u - 1), v + 1, tol=1e-15).x - 1  # it differences relatively
        if norm(residual(found)) <= 2e-14 * (1 + norm(found)):
            return feasible.project(found)
        for _ in range(50):
            here = operator(v)
            middle = feasible.project(v - step * here)
            there = operator(middle)
            if step * norm(there - here) > 0.9 * norm(middle - v):
                step /= 2
            else:
                v = feasible.project(v - step * there)
    raise ArithmeticError("the reference solver did not converge")


def least_on_ball(slope, curvature, radius):
    """The v of least slope'v + curvature/2 |v|^2 with |v| <= radius, for any curvature."""
    length = norm(slope)
    if length < curvature * radius:
        return -slope / curvature
    if length > 0:
        return -slope * (radius / length)
    return np.eye(len(slope))[0] * (radius if curvature < 0 else 0)
