"""`classifier`, `dro` and `groups`. A row is its features, its label, and any group."""

import numpy as np
from numpy.linalg import norm
from scipy.optimize import brentq
from scipy.special import expit

from . import kinks
from .problems import Problem, share_right
from .solvers import Ball, Box, Product, Simplex


class Interval(Box):
    def __init__(self, low, high):
        self.size, self.low, self.high = 1, low, high

    def project(self, v):
        return np.clip(v, self.low, self.high)


def squares(v):
    return (v * v).sum(-1)


def positive_part(v):
    return np.where(v.real > 0, v, 0)


class MarginModel(Problem):
    """Where `has_kinks`, optima come from `least`. With a `pull`, that is a proximal step."""

    Y = Box(0, 0)

    def __init__(self, rows, dim, loss, mu_x, radius):
        self.population, self.dim, self.mu_x, self.radius = rows, dim, mu_x, radius
        self.X, self.hinge = Ball(dim, radius), loss == "hinge"
        self.longest = norm(rows[:, :dim], axis=1).max()
        self.curvature = np.nan if self.hinge else 1 / 4

    def signed(self, rows):
        return rows[:, :self.dim] * rows[:, [self.dim]]

    def loss(self, margins):
        return np.maximum(1 - margins, 0) if self.hinge else np.logaddexp(0, -margins)

    def slope(self, margins):
        return -1.0 * (margins < 1) if self.hinge else -expit(-margins)

    def best_x(self, y, rows):
        return self.least(rows, y=y) if self.has_kinks else super().best_x(y, rows)

    def best_y(self, x, rows, ridge=0):
        return np.zeros(0)

    def saddle(self, rows, ridge=0):
        return self.least(rows, ridge) if self.has_kinks else super().saddle(rows, ridge)

    def proximal_point(self, v, step, rows, ridge=0):
        return self.least(rows, ridge, 1 / step, v)

    def scores(self, x, rows):
        return {"accuracy": share_right(self.signed(rows) @ x[:self.dim])}

    def program(self, rows, ridge, pull, centre, aggregate, extras, margins=None):
        """Minimizes over w, some extra variables, and under the hinge a slack for each row.

        `aggregate(losses, w, extra)` gives a term of the objective, and a list of constraints.
        """
        signed, dim = self.signed(rows), self.dim

        def parts(v):
            w, extra, slack = v[:, :dim], v[:, dim:dim + len(extras)], v[:, dim + len(extras):]
            m = margins(w, extra) if margins else w @ signed.T
            value, limits = aggregate(slack if self.hinge else np.log(1 + np.exp(-m)), w, extra)
            value = value + (self.mu_x + ridge) / 2 * squares(w)
            if pull:
                value = value + pull / 2 * squares(w - centre[:dim])
            limits = [self.radius - squares(w) / self.radius, *limits]
            return value, np.column_stack(limits + ([slack, slack + m - 1] if self.hinge else []))

        start = np.r_[signed.mean(0) / 100, extras, np.full(len(rows) * self.hinge, 2)]
        return kinks.least(lambda v: parts(v)[0], lambda v: parts(v)[1], start)


def distinct(rows):
    rows, counts = np.unique(rows, axis=0, return_counts=True)
    return rows, counts / counts.sum()


class Classifier(MarginModel):
    def __init__(self, rows, n, loss="logistic", eps=0, attack="l2", mu_x=0.001, radius=15,
                 intercept=False):
        super().__init__(rows, rows.shape[1] - 1, loss, mu_x, radius)
        self.eps, self.order = eps, 2 if attack == "l2" else 1
        self.attacked = np.arange(self.dim) < self.dim - intercept
        self.has_kinks = self.hinge or eps > 0
        self.mu, self.beta = mu_x, np.nan if eps else self.curvature * self.longest**2 + mu_x
        self.L = self.longest + eps * self.attacked.sum() ** (1 / self.order - 0.5) + mu_x * radius

    def margins(self, w, rows):
        return self.signed(rows) @ w - self.eps * norm(w * self.attacked, self.order)

    def f(self, x, y, rows):
        return self.loss(self.margins(x, rows)) + self.mu_x / 2 * x @ x

    def gradient(self, x, y, rows):
        w = x * self.attacked
        attack = np.sign(w) if self.order == 1 or not w.any() else w / norm(w)
        moved = self.signed(rows) - self.eps * attack
        return self.slope(self.margins(x, rows)) @ moved / len(rows) + self.mu_x * x, y

    def scores(self, x, rows):
        return {**super().scores(x, rows), "robust_accuracy": share_right(self.margins(x, rows))}

    def least(self, rows, ridge=0, pull=0, centre=None, y=None):
        """The 1-norm is a sum of bounds on the weights. The 2-norm is smooth but at 0, where the
        weights are held if no optimum is found elsewhere."""
        rows, weight = distinct(rows)
        signed, count = self.signed(rows), self.attacked.sum()

        def solve(dual_norm, limits, extras):
            return self.program(
                rows, ridge, pull, centre, lambda losses, w, t: (losses @ weight, limits(w, t)),
                extras, lambda w, t: w @ signed.T - self.eps * dual_norm(w, t)[:, None])

        if self.order == 1 and self.eps > 0:
            v = solve(lambda w, t: t.sum(1), lambda w, t: [t - w[:, :count], t + w[:, :count]],
                      np.ones(count))
        else:
            v = solve(lambda w, t: np.sqrt(squares(w[:, :count]) + 1e-300), lambda w, t: [], [])
        if v is None and self.order == 2:
            v = solve(lambda w, t: 0 * w[:, 0], lambda w, t: [w[:, :count], -w[:, :count]], [])
        return v[:self.dim]


class Dro(MarginModel):
    def __init__(self, rows, n, ambiguity="cvar", alpha=0.9, loss="logistic", mu_x=0.001,
                 radius=15, intercept=False, **keyword):
        super().__init__(rows, rows.shape[1] - 1, loss, mu_x, radius)
        self.cvar, self.alpha, self.penalty = ambiguity == "cvar", alpha, keyword.get("lambda", 1)
        u, top = self.longest, float(self.loss(-radius * self.longest))
        self.etas = Interval(0 if self.cvar else -self.penalty, top)
        self.X = Product(self.X, self.etas)
        self.has_kinks = self.hinge or self.cvar
        most = 1 / alpha if self.cvar else top / self.penalty + 1
        smooth = (u * u + 1) / self.penalty + most * self.curvature * u * u + mu_x
        self.mu, self.beta = 0, np.nan if self.cvar else smooth
        self.L = np.hypot(most * u + mu_x * radius, max(most - 1, 1))

    def excess(self, x, rows):
        return np.maximum(self.loss(self.signed(rows) @ x[:-1]) - x[-1], 0)

    def cost(self, e):
        return e / self.alpha if self.cvar else e * e / (2 * self.penalty) + self.penalty / 2

    def f(self, x, y, rows):
        return x[-1] + self.cost(self.excess(x, rows)) + self.mu_x / 2 * x[:-1] @ x[:-1]

    def gradient(self, x, y, rows):
        e, signed = self.excess(x, rows), self.signed(rows)
        weight = ((e > 0) / self.alpha if self.cvar else e / self.penalty) / len(rows)
        in_w = weight * self.slope(signed @ x[:-1]) @ signed + self.mu_x * x[:-1]
        return np.append(in_w, 1 - weight.sum()), y

    def least_eta(self, w, rows):
        losses = np.sort(self.loss(self.signed(rows) @ w))[::-1]
        if self.cvar:
            return np.append(losses, 0)[int(self.alpha * len(rows) + 1e-9)]
        return brentq(lambda eta: np.maximum(losses - eta, 0).mean() - self.penalty,
                      -self.penalty - 1, losses[0], xtol=1e-15)

    def least(self, rows, ridge=0, pull=0, centre=None, y=None):
        sample, (rows, weight) = rows, distinct(rows)

        def aggregate(losses, w, extra):
            eta, slack = extra[:, 0], extra[:, 1:]
            e = slack if self.cvar else positive_part(losses - eta[:, None])
            value = eta + self.cost(e) @ weight + ridge / 2 * eta**2
            limits = [eta - self.etas.low, self.etas.high - eta]
            return (value + (pull / 2 * (eta - centre[-1]) ** 2 if pull else 0),
                    limits + ([e, e - losses + eta[:, None]] if self.cvar else []))

        extras = np.r_[0.1, np.full(len(rows) * self.cvar, 2)]
        v = self.program(rows, ridge, pull, centre, aggregate, extras)
        w = v[:self.dim]
        return np.append(w, v[self.dim] if ridge or pull else self.least_eta(w, sample))


class Groups(MarginModel):
    def __init__(self, rows, n, loss="logistic", mu_x=0.001, mu_y=0.1, radius=15, intercept=False):
        super().__init__(rows, rows.shape[1] - 2, loss, mu_x, radius)
        self.share = np.bincount(rows[:, -1].astype(int)) / len(rows)
        self.Y, self.mu_y, self.has_kinks = Simplex(len(self.share)), mu_y, self.hinge or mu_y == 0
        u, rarest = self.longest, self.share.min()
        self.mu = min(mu_x, mu_y)
        self.beta = (self.curvature * u + 1) * u / rarest + max(mu_x, mu_y)
        self.L = max(u / rarest + mu_x * radius, self.loss(-radius * u) / rarest + mu_y)

    def membership(self, rows):
        return (rows[:, [-1]] == np.arange(self.Y.size)) / self.share

    def group_losses(self, x, rows):
        return self.loss(self.signed(rows) @ x) @ self.membership(rows) / len(rows)

    def f(self, x, y, rows):
        penalty = self.mu_x / 2 * x @ x - self.mu_y / 2 * y @ y
        return self.membership(rows) @ y * self.loss(self.signed(rows) @ x) + penalty

    def gradient(self, x, y, rows):
        signed = self.signed(rows)
        in_x = (self.membership(rows) @ y * self.slope(signed @ x)) @ signed / len(rows)
        return in_x + self.mu_x * x, self.group_losses(x, rows) - self.mu_y * y

    def best_y(self, x, rows, ridge=0):
        losses = self.group_losses(x, rows)
        if self.mu_y + ridge == 0:
            return np.eye(self.Y.size)[losses.argmax()]
        return self.Y.project(losses / (self.mu_y + ridge))

    def scores(self, x, rows):
        margins = self.signed(rows) @ x
        each = [share_right(margins[rows[:, -1] == g]) for g in np.unique(rows[:, -1])]
        return {**super().scores(x, rows), "worst_group_accuracy": min(each, default=np.nan)}

    def least_weighted(self, rows, weight):
        return self.program(rows, 0, 0, None, lambda losses, w, _: (losses @ weight, []),
                            [])[:self.dim]

    def least(self, rows, ridge=0, pull=0, centre=None, y=None):
        """The sup over the simplex is a min over the multiplier of its sum. Without a modulus that
        is a bound on the groups' losses, and y is what makes the gradient in w vanish."""
        sample, (rows, weight) = rows, distinct(rows)
        by_group, modulus = weight[:, None] * self.membership(rows), self.mu_y + ridge + pull
        if y is not None:
            return self.least_weighted(rows, by_group @ y)
        bonus = pull * centre[self.dim:] if pull else 0

        def aggregate(losses, w, level):
            excess = losses @ by_group + bonus - level
            if modulus == 0:
                return level[:, 0], [-excess]
            return level[:, 0] + squares(positive_part(excess)) / (2 * modulus), []

        w = self.program(rows, ridge, pull, centre, aggregate, [0.0])[:self.dim]
        if modulus > 0:
            return np.r_[w, self.Y.project((self.group_losses(w, sample) + bonus) / modulus)]
        slopes = np.array([self.gradient(w, y, sample)[0] for y in np.eye(self.Y.size)])
        return np.r_[w, kinks.nnls(np.vstack([slopes.T, np.ones(self.Y.size)]),
                                   np.r_[np.zeros(self.dim), 1])[0]]
