"""Evaluates a typed problem as it is written, with its own parser and with dual numbers.

Plain numbers have the axes (case, row). Slopes by the variables have one more in front.
"""

import functools
import re

import numpy as np

from .duals import FUNCTIONS, Dual, by_element, parts
from .problems import share_right

# Loosest first. Those that end with a blank stand before one operand.
LEVELS = [["or"], ["and"], ["not "], ["<", "<=", ">", ">=", "==", "!="], ["+", "-"], ["*", "/"],
          ["- "], ["^"], ["'"], ["@"]]
TOKEN = re.compile(r"\d+(?:\.\d+)?(?:e-?\d+)?|\w+|[<>=!]=|\.\.|\S")
MEASURES = {"measure", "score"}
KEYWORDS = {"min", "max", "draw", *MEASURES}


class Parser:
    """A tree is a float, a name, or a tuple of a function's name and its operands."""

    def __init__(self, line):
        self.tokens = [*TOKEN.findall(line), None]

    def take(self, *tokens):
        return self.tokens.pop(0) if self.tokens[0] in tokens else None

    def expression(self, level=0):
        if level == len(LEVELS):
            return self.operand()
        operators = LEVELS[level]
        if operators[0].endswith(" "):
            sign = self.take(operators[0].strip())
            name = "negative" if sign == "-" else sign
            return (name, self.expression(level)) if sign else self.expression(level + 1)
        left = self.expression(level + 1)
        while name := self.take(*operators):
            left = (name, left, self.expression({"^": level - 1, "@": level}.get(name, level + 1)))
        return left

    def listed(self, closing):
        items = []
        while not self.take(closing):
            items.append(self.expression())
            self.take(",")
        return items

    def operand(self):
        tree = self.tokens.pop(0)
        if tree in "(|":
            tree = self.listed(")")[0] if tree == "(" else ("||", *self.listed("|"))
        elif tree[0].isdigit():
            tree = float(tree)
        elif self.take("("):
            tree = (tree, *self.listed(")"))
        while self.take("["):
            first = self.expression()
            more = self.take("..", ",")
            tree = ("[..]" if more == ".." else "[]", tree, first, *self.listed("]"))
        return tree


def statements(text):
    """Each keyword or None, target and value. A line may declare only one variable."""
    for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
        parser = Parser(line)
        keyword = parser.take(*KEYWORDS)
        yield keyword, parser.operand(), parser.expression() if parser.take("=") else None


def names_in(tree):
    return set().union(*map(names_in, tree)) if isinstance(tree, tuple) else {tree}


def shaped(numbers, sizes):
    """Takes as many as these sizes need from an iterator."""
    return [shaped(numbers, sizes[1:]) for _ in range(sizes[0])] if sizes else next(numbers)


def gradient(function, at, level):
    def slope(number):
        seeded = by_element(lambda a: Dual(a, 1.0, level) if a is number else a)(own)
        return parts(function(seeded), level)[1]
    own = by_element(lambda a: a + np.zeros((1, 1)))(at)  # so that no two are one object
    return by_element(slope)(own)


def mean_of_rows(a):
    if isinstance(a, Dual):
        return Dual(mean_of_rows(a.value), mean_of_rows(a.slope), a.level)
    return np.mean(np.atleast_2d(a), -1, keepdims=True)


def area_under_roc(scores, labels):
    areas = [share_right(np.subtract.outer(score[label > 0], score[label < 0]))
             for score, label in zip(*np.broadcast_arrays(scores, labels))]
    return np.array(areas)[:, None]


class Typed:
    def __init__(self, text, keys, population):
        """Rows are laid out as `inspect` saves them."""
        self.statements, self.keys = list(statements(text)), dict(keys)
        self.level, self.means, self.in_measure = 1, {}, False
        self.pieces = [(target, self.sizes_of(value)) for keyword, target, value in self.statements
                       if keyword == "draw"]
        if not self.pieces:
            self.pieces = [("s", [keys["dim"]]), ("label", []), ("group", [])]
        self.variables = [(target, []) if isinstance(target, str)
                          else (target[1], self.sizes_of(("normal", *target[2:])))
                          for side in ("min", "max")
                          for keyword, target, _ in self.statements if keyword == side]
        self.size = sum(np.prod(sizes, dtype=int) for _, sizes in self.variables)
        self.run([np.zeros((1, 1))] * self.size, population[None])

    def sizes_of(self, tree):
        """A drawn piece has those of its first random numbers."""
        if not isinstance(tree, tuple):
            return []
        if tree[0] in ("normal", "uniform"):
            return [int(self.value(size, self.keys)) for size in tree[1:]]
        return self.sizes_of(tree[1])

    def mean(self, tree, names):
        """Outside a measure, it keeps the value of the first run, which is on the population."""
        if self.in_measure or tree not in self.means:
            value = by_element(mean_of_rows)(self.value(tree, names))
            return value if self.in_measure else self.means.setdefault(tree, value)
        return self.means[tree]

    def value(self, tree, names):
        if not isinstance(tree, tuple):
            return np.inf if tree == "inf" else names[tree] if isinstance(tree, str) else tree
        name, *trees = tree
        if name == "E":
            return self.mean(*trees, names)
        function, *operands = [names.get(name, FUNCTIONS.get(name)),
                               *(self.value(operand, names) for operand in trees)]
        if name == "auc":
            return area_under_roc(*operands, names["label"])
        if name == "[]":
            return functools.reduce(function, operands)
        if name == "repeat":
            step, start, count = operands
            return functools.reduce(lambda u, _: step(u), range(int(count)), start)
        if name != "grad":
            return function(*operands)
        self.level += 1
        slopes = gradient(*operands, self.level)
        self.level -= 1
        return slopes

    def run(self, point, rows, with_measures=False):
        """The values of all names, on rows with the axes (case, row, column)."""
        columns, point = iter(np.moveaxis(rows, 2, 0)), iter(point)
        names = {**self.keys, **{name: shaped(point, sizes) for name, sizes in self.variables}}
        for name, sizes in self.pieces:
            names[name] = shaped(columns, sizes) if sizes else next(columns, None)
        if names.get("group") is not None:
            names["group"] = names["group"] + 1
        names.setdefault("target", names.get("label"))
        for keyword, target, value in self.statements:
            self.in_measure = keyword in MEASURES
            if isinstance(target, tuple) and not keyword:
                names[target[0]] = functools.partial(self.call, target[1:], value, dict(names))
            elif not keyword or self.in_measure and with_measures:
                with np.errstate(all="ignore"):
                    names[target] = self.value(value, names)
        return names

    def call(self, parameters, body, names, *arguments):
        return self.value(body, {**names, **dict(zip(parameters, arguments))})

    def measures(self, points, rows):
        """The means of f and of each measure, for each case."""
        names = self.run(points.T[:, :, None], rows, with_measures=True)
        wanted = [target for keyword, target, _ in self.statements if keyword in MEASURES]
        return {name: np.broadcast_to(names[name], (len(points), rows.shape[1])).mean(1)
                for name in ["f", *wanted]}

    def gradients(self, points, rows):
        """Of f, with the axes (case, row, coordinate)."""
        point = [Dual(value[:, None], unit[:, None, None], 1)
                 for value, unit in zip(points.T, np.eye(self.size))]
        f = self.run(point, rows)["f"]
        shape = self.size, len(points), rows.shape[1]
        return np.moveaxis(np.broadcast_to(parts(f, 1)[1], shape), 0, 2)
