"""Dual numbers, which may be nested, and the language's functions on them as the manual words them.

A plain number is a float or a NumPy array of many cases. A vector is a list of numbers, and a
matrix a list of its rows.
"""

import functools
import operator

import numpy as np


class Dual:
    """The value and the slope are of a lower level, or plain."""

    __array_ufunc__ = None

    def __init__(self, value, slope, level):
        self.value, self.slope, self.level = value, slope, level

    def __add__(self, other):
        return add(self, other)

    def __mul__(self, other):
        return multiply(self, other)

    def __truediv__(self, other):
        return divide(self, other)

    def __rtruediv__(self, other):
        return divide(other, self)

    def __neg__(self):
        return -1.0 * self

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return other + -self

    __radd__, __rmul__ = __add__, __mul__


def level_of(a):
    return a.level if isinstance(a, Dual) else 0


def parts(a, level):
    return (a.value, a.slope) if level_of(a) == level else (a, 0.0)


def plain(a):
    return plain(a.value) if isinstance(a, Dual) else a


def differentiable(function, *slopes):
    def apply(*operands):
        level = max(map(level_of, operands))
        if level == 0:
            return function(*operands)
        values = [parts(a, level)[0] for a in operands]
        terms = [slope(*values) * a.slope for a, slope in zip(operands, slopes)
                 if level_of(a) == level]
        return Dual(apply(*values), functools.reduce(operator.add, terms), level)
    return apply


add = differentiable(np.add, lambda a, b: 1.0, lambda a, b: 1.0)
multiply = differentiable(np.multiply, lambda a, b: b, lambda a, b: a)
divide = differentiable(np.divide, lambda a, b: divide(1.0, b), lambda a, b: -divide(a, b * b))
power = differentiable(np.power, lambda a, b: b * power(a, b - 1),
                       lambda a, b: power(a, b) * log(a))
exp = differentiable(np.exp, lambda a: exp(a))
log = differentiable(np.log, lambda a: divide(1.0, a))
sin = differentiable(np.sin, lambda a: cos(a))
cos = differentiable(np.cos, lambda a: -sin(a))
tanh = differentiable(np.tanh, lambda a: 1 - tanh(a) * tanh(a))


def where(test, yes, no):
    level = max(level_of(yes), level_of(no))
    if level == 0:
        return np.where(plain(test) != 0, yes, no)
    return Dual(*(where(test, a, b) for a, b in zip(parts(yes, level), parts(no, level))), level)


def steps(function):
    return lambda *operands: 1.0 * function(*map(plain, operands))


def absolute(a):
    return np.sign(plain(a)) * a


def larger(a, b):
    return where(plain(b) > plain(a), b, a)


def smaller(a, b):
    return where(plain(b) < plain(a), b, a)


def by_element(function):
    def apply(*operands):
        sizes = {len(a) for a in operands if isinstance(a, list)}
        if not sizes:
            return function(*operands)
        (size,) = sizes
        return [apply(*(a[j] if isinstance(a, list) else a for a in operands)) for j in range(size)]
    return apply


def flat(a):
    return [number for part in a for number in flat(part)] if isinstance(a, list) else [a]


def total(a):
    return functools.reduce(operator.add, flat(a))


def scaled_sum(factors, terms):
    return functools.reduce(by_element(add), map(by_element(multiply), factors, terms))


def norm(a, p=2):
    if p != 2:
        sizes = [absolute(number) for number in flat(a)]
        return total(sizes) if p == 1 else functools.reduce(larger, sizes)
    square = total([number * number for number in flat(a)])
    return where(plain(square) != 0, power(square, 0.5), 0.0)


def entry(array, position):
    found = by_element(lambda number: np.nan)(array[0])
    for j, part in enumerate(array):
        found = by_element(where)(plain(position) == j + 1, part, found)
    return found


def softmax(v):
    below = total(by_element(exp)(v))
    return by_element(lambda a: exp(a) / below)(v)


def extreme(of_two):
    return lambda a, *b: by_element(of_two)(a, *b) if b else functools.reduce(of_two, flat(a))


BY_ELEMENT = {
    "+": add, "-": operator.sub, "negative": operator.neg, "*": multiply, "/": divide, "^": power,
    "<": steps(np.less), "<=": steps(np.less_equal), "==": steps(np.equal),
    ">": steps(np.greater), ">=": steps(np.greater_equal), "!=": steps(np.not_equal),
    "not": steps(np.logical_not), "and": steps(np.logical_and), "or": steps(np.logical_or),
    "sign": steps(np.sign), "floor": steps(np.floor), "ceil": steps(np.ceil),
    "exp": exp, "log": log, "sin": sin, "cos": cos, "tanh": tanh, "abs": absolute,
    "where": where, "stop": plain,
    "sqrt": lambda a: power(a, 0.5),
    "sigmoid": lambda a: (1 + tanh(a / 2)) / 2,
    "softplus": lambda a: where(plain(a) > 0, a + log(1 + exp(-a)), log(1 + exp(a))),
    "relu": lambda a: larger(0.0, a),
    "mod": lambda a, b: a - b * np.floor(plain(a) / plain(b)),
    "clamp": lambda a, low, high: smaller(larger(a, low), high),
    "huber": lambda a, k: where(abs(plain(a)) <= plain(k), a * a / 2, k * (absolute(a) - k / 2)),
}
FUNCTIONS = {
    **{name: by_element(function) for name, function in BY_ELEMENT.items()},
    "min": extreme(smaller), "max": extreme(larger), "sum": total, "||": norm, "norm": norm,
    "softmax": softmax, "[]": entry, "'": scaled_sum,
    "@": lambda matrix, v: [scaled_sum(row, v) for row in matrix],
    "[..]": lambda v, first, last: v[int(first) - 1:int(last)],
    "logsumexp": lambda v: log(total(by_element(exp)(v))),
    "argmax": lambda v: 1.0 + np.argmax(np.broadcast_arrays(*map(plain, v)), axis=0),
    "range": lambda k: [j + 1.0 for j in range(int(k))],
}
