"""Seeded random texts of problems, whose values stay moderate wherever they are taken.

A shape is N for a number, D and K for vectors of sizes dim and k, and M for a matrix of k by dim.
In a form, $N and so on are new expressions of that shape, $A one of the form's own, $V a vector and
$W any array. Those with a digit stand for one expression throughout the form. $C is a constant.
"""

import random
import re

# Steps are shifted by a constant, so that rounding never decides on which side a value lies.
BY_ELEMENT = [
    "$A + $A", "$A - $A*$A", "$N - $A", "-$A*$N", "$A/(1.5 + cos($A))", "$A^2/3", "-sin($A)^3",
    "(1.2 + sin($A))^tanh($A)", "2^-tanh($A)^2", "exp(sin($A))", "log(1.1 + cos($A))",
    "sqrt(0.3 + abs($A))", "abs($A)", "sigmoid($A)", "softplus($A)", "relu($A)", "tanh($A)",
    "sign($A - $C)*$A", "floor($A + $C)/2", "ceil($A - $C)*$N", "mod($A + $C, 1.3 + sin($N))",
    "min($A, $A)", "max($N, $A)", "clamp($A, -$C, 1.5 + sin($A))", "huber($A, 1.1 + sin($N))",
    "where($A < $C, $A, $N)", "where($N >= $C, $A, $A)", "$A*($A <= $C or not $N > $C)",
    "$A + ($A > $C and $N < $C)", "(floor($A + $C) == 0) - (sign($N - $C) != 1)*$A",
    "$A*stop($A)", "where($A1 > 0.1, sqrt($A1)*log($A1), $A)", "$C*($N*$A)",
]
# The compiler spells these in other ways.
REWRITTEN = [
    "log(1 + exp($A))", "log(exp($A) + exp($A))", "1/(1 + exp($A))", "exp($A1)/(exp($A1) + 1)",
    "log(sigmoid($A))", "log(1 - sigmoid(sin($A)))", "relu($A)^2", "max(0, $A)^2", "abs($A)^2/3",
    "$N*$A1*$A1/3", "sqrt($A^2 + $C)", "(2 + sin($A))^0.5", "$N*$A1 + $N*$A1", "-(-$A)^1/1 + 0",
    "sigmoid($A1)*log(sigmoid($A1)/$C)", "(2 + cos($A1))*log(2 + cos($A1))",
    "(2 + sin($A1))*log((2 + sin($N))*(2 + sin($A1)))",
]
OF_SHAPE = {
    "N": ["$D'$D/3", "$K'$K/2", "|$W|", "|$W|^2/9", "|$N|", "norm($V, 1)/4", "norm($V, 2)",
          "norm($V, inf)", "sum($W)/4", "sum($V1*sin($V1))/4", "max($W)", "min($V)",
          "argmax($D + $C*range(dim))/4", "logsumexp($V)", "log(sum(exp($V)))", "$V[2]",
          "$K[1 + ($N > $C)]", "log(softmax($V)[1 + ($N < $C)])", "exp($V1[2])/sum(exp($V1))",
          "softmax($V1)'log(softmax($V1)/$C)", "sum($D[2..k + 1]*$K)/2", "$D'($D - $N*$D)/9",
          "where($N1 > 0.31, $K[3*($N1 > 0.31) - 1]*$N, $N)"],
    "D": ["softmax($D)", "$D*range(dim)/dim", "$D/(1 + |$D|)"],
    "K": ["softmax($K)", "$D[3..k + 2]", "log(softmax($K))", "exp($K1)/sum(exp($K1))"],
}
OF_MATRICES = {
    "N": ["$K'$M@$D/6", "$M[2][3]", "$M[1 + ($N > $C), dim]"],
    "D": ["$M'$K/2", "$M[1 + ($N > $C)]", "$M[k]", "$K'$M/2"],
    "K": ["$M@$D/3", "$M@$D/2", "$M@($M'$K)/6"],
}
# $G is a function to a number, and $S one to the same shape.
INNER_STEPS = ["grad($G, $A)", "repeat($S, $A, 2)", "repeat($S, $A, steps)",
               "stop(repeat($S, $A, 3))", "stop(repeat($S, $A, steps))"]
NESTED_STEPS = ["grad($G, u)", "repeat($S, u, 2)", "u*repeat($S, $A, 1)",
                "stop(repeat($S, u, steps))"]
OF_MEASURES = ["$A - E($A)", "E($A*E($N))", "E($A)*E($N > $C)"]
DRAWS = """draw s = normal(dim)/2
draw label = sign(normal() + s[1])
draw tilt = uniform(k, dim) - 0.5
draw push = normal(k)*label"""
LARGE_ONES = 3  # that have all forms between them


def forms_of(*tables):
    """Pairs of a shape, or of None for any, and a form."""
    return [(shape, form) for table in tables for shape, forms in table.items() for form in forms]


PLAIN = forms_of({None: BY_ELEMENT + REWRITTEN})
SMALL = PLAIN + forms_of(OF_SHAPE)
LARGE = SMALL + forms_of(OF_MATRICES, {None: INNER_STEPS})


class Program:
    """`kind` is linear, small or large, for the three ways in which a problem is compiled."""

    def __init__(self, kind, seed, is_drawn=False):
        self.random = random.Random(f"{kind} {seed}")
        self.forms, self.shapes = (LARGE, "NDKM") if kind == "large" else (SMALL, "NDK")
        self.leaves = self.everywhere = {"N": ["b", "weight"], "D": ["w", "z"], "K": ["y"], "M": []}
        self.lines, self.terms = [DRAWS] if is_drawn else [], []
        self.has_start = kind == "large" or seed % 3 != 2
        for variable in zip(["min", "max"] * 2, "wybz", ["dim", "k", "", "dim"]):
            self.declare(*variable)
        self.of_row = {"N": ["label", "(w's)"], "D": ["s", "s"], "K": [], "M": []}
        if is_drawn:
            self.of_row.update(K=["push"], M=["tilt"])
        else:
            self.of_row["N"] += ["group", "(group/E(group == 1 or s[1] > 0))"]
        self.add_constants()
        getattr(self, kind)(seed)
        self.lines.append("f = " + " + ".join(self.terms))
        self.add_measures()
        self.text = "\n".join(self.lines)

    def add_constants(self):
        """These are computed without compiling them."""
        usual = self.forms, self.shapes, self.leaves
        self.forms, self.shapes = SMALL + forms_of({None: INNER_STEPS}), "NDK"
        self.leaves = self.everywhere = {"N": ["label", "weight"], "D": ["s", "cos(s)"],
                                         "K": ["(s[1..k] + 0.3)"]}
        means = [f"E(sin({self.expression('N', 0.5)}))" for _ in range(5)]
        self.terms.append(self.define("", " + ".join(means)) + "*weight*b")
        self.forms, self.shapes, self.leaves = usual
        self.everywhere = self.leaves

    def linear(self, seed):
        self.add_lines(self.random.sample(SMALL, 1), 0.1)
        self.declare("max", "q", "groups")
        self.leaves["N"] += ["(w's)", "(label*w'(s + z))", "q[group]", "label"]
        self.forms, self.shapes = PLAIN, "N"
        self.add_lines([(None, "w's*$N"), *self.random.sample(PLAIN, 2)], 0)
        self.forms, self.shapes = SMALL, "NDK"

    def small(self, seed):
        self.take_rows()
        self.add_lines([("N", "(s*z)'$D"), *self.random.sample(SMALL, 3)], 0.1)

    def large(self, seed):
        self.declare("min", "A", "k, dim")
        self.declare("max", "B", "k, dim")
        self.leaves["M"] += ["A", "B"]
        self.leaves["K"] += ["(A@s)"]
        self.take_rows()
        forms = random.Random(seed // LARGE_ONES).sample(LARGE, len(LARGE))
        self.add_lines(forms[seed % LARGE_ONES::LARGE_ONES], 0.1)

    def take_rows(self):
        for shape, leaves in self.of_row.items():
            self.leaves[shape] += leaves

    def declare(self, side, name, sizes):
        start = f" from normal({sizes})/2" if self.has_start else ""
        self.lines.append(f"{side} {name}{f'[{sizes}]' if sizes else ''}{start}")

    def define(self, head, value):
        name = f"e{len(self.lines)}"
        self.lines.append(f"{name}{head} = {value}")
        return name

    def add_lines(self, forms, nesting):
        for shape, form in forms:
            shape = shape or self.random.choice(self.shapes)
            name = self.define("", f"sin({self.filled(shape, form, nesting)})")
            self.leaves[shape].append(name)
            self.terms.append(name if shape == "N" else f"sum({name})")

    def add_measures(self):
        self.take_rows()
        self.leaves["N"].append("steps")
        self.leaves = self.everywhere = {shape: [leaf for leaf in leaves if "E(" not in leaf]
                                         for shape, leaves in self.leaves.items()}
        self.lines.append(f"measure by_row = steps + {self.expression('N', 0.4)}")
        self.forms = [form for form in self.forms if form[1] not in INNER_STEPS]
        self.forms += forms_of({None: OF_MEASURES * 10})
        self.lines.append("measure of_means = " + self.filled("N", "$D1'E($D1*E($N))", 0.5))
        self.add_steps_over_rows()
        self.lines.append(f"measure area = auc(sin(range(dim))'s*{self.constant()} + w's - E(w's))")

    def add_steps_over_rows(self):
        loss = self.define("(u)", f"E(sin(u's + {self.random.choice(self.leaves['N'])})) + u'z")
        step = self.define("(u)", f"u - grad({loss}, u)*E(label*u's)")
        self.lines.append(f"measure tuned = label*s'repeat({step}, w, steps)")

    def constant(self):
        return f"{self.random.uniform(0.1, 0.9):.5f}"

    def function(self, shape, keeps_shape, nesting):
        callers = self.leaves
        self.leaves = {**self.everywhere, shape: self.everywhere[shape][-3:] + ["u"] * 3}
        if shape != "N":
            self.leaves["N"] = self.leaves["N"] + ["(sum(u)/4)"]
        is_nested = self.random.random() < 2 * nesting
        inside = (self.filled(shape, self.random.choice(NESTED_STEPS), nesting / 4) if is_nested
                  else self.expression(shape, 2 * nesting))
        body = f"sin(0.7*u + {inside})"
        self.leaves = callers
        return self.define("(u)", body if keeps_shape or shape == "N" else f"sum({body})")

    def expression(self, shape, nesting):
        forms = [form for own, form in self.forms if own in (None, shape)]
        return "(" + self.filled(shape, self.random.choice(forms), nesting) + ")"

    def filled(self, shape, form, nesting):
        """`nesting` is the chance that an operand is another form."""
        shared = {}

        def operand(match):
            letter, is_shared = match.groups()
            if letter == "C":
                return self.constant()
            if letter in "GS":
                return self.function(shape, letter == "S", nesting)
            choices = {"A": shape, "V": "DK", "W": self.shapes[1:]}
            own = self.random.choice(choices.get(letter, letter))
            new = (self.expression(own, nesting / 2) if self.random.random() < nesting
                   else self.random.choice(self.leaves[own]))
            return shared.setdefault(match[0], new) if is_shared else new
        return re.sub(r"\$([A-Z])(\d?)", operand, form)
