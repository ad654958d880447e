"""Draws the figures of `saddlesweep plot`, which sends their numbers as JSON to standard input.

Nothing is computed here. Each figure's numbers are also in the CSV file beside it.
"""

import itertools
import json
import sys
from dataclasses import dataclass
from typing import Any, Callable, Optional

NO_MATPLOTLIB = 3  # tells the program to try another Python

try:
    import matplotlib
    import numpy as np
    from matplotlib import ticker
    from matplotlib.figure import Figure
except ImportError:
    sys.exit(NO_MATPLOTLIB)

Record = dict[str, Any]

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers say the same again.
COLOURS = ["#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777"]
MARKERS = "os^Dv+x*"

STYLE = {
    "font.size": 8,
    "axes.titlesize": 8,
    "legend.fontsize": 7,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 0.9,
    "lines.markersize": 3.5,
    "lines.markeredgewidth": 0.7,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "saddlesweep",  # this and no date make the same numbers give the same file
}
NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}

# Any other measure is drawn by its absolute value, and its label says so.
NEVER_NEGATIVE = (
    "stability", "strong_risk", "strong_empirical_risk", "excess_primal_risk", "accuracy", "auc"
)


def literal(text: str) -> str:
    """A user's text, which must not be read as mathematics."""
    return "".join(c if c.isprintable() else " " for c in text).replace("$", r"\$")


def label_short_axis(axis: Any) -> None:
    """Under two decades, matplotlib labels too few ticks, or so many that they overlap."""
    low, high = axis.get_view_interval()
    if axis.get_scale() != "log" or high > 100 * low:
        return
    if high < 5 * low:
        axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
        axis.set_minor_locator(ticker.NullLocator())
    else:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(lambda value, _: number(value, plain=1e-3 < high < 1e5))
    axis.set_minor_formatter(ticker.NullFormatter())


def number(value: float, plain: bool) -> str:
    if plain:
        return f"{value:g}"
    digits, power = f"{value:e}".split("e")
    return rf"${float(digits):g}{{\times}}10^{{{int(power)}}}$"


@dataclass
class Series:
    name: str
    rows: list[Record]
    colour: str
    marker: str

    def __getitem__(self, column: str) -> Any:
        return np.array([row[column] for row in self.rows], dtype=float)


class Sheet:
    """One figure's axes and legend."""

    def __init__(self, about: Record) -> None:
        self.figure = Figure(figsize=(about["width"], 0.72 * about["width"]), layout="constrained")
        self.axes: Any = self.figure.add_subplot(title=literal(about["title"]))
        self.about = about
        self.legend: dict[str, Any] = {}
        self.guides: dict[str, Any] = {}

    def points(self, series: Series, x: Any, y: Any, note: str = "", **style: Any) -> None:
        style = {"marker": series.marker, "markerfacecolor": "none", **style}
        (line,) = self.axes.plot(x, y, color=series.colour, **style)
        self.legend[series.name + note] = line

    def bars(self, series: Series, low: Any, high: Any) -> None:
        if np.isfinite(low).any():
            self.axes.vlines(series["x"], low, high, color=series.colour, linewidth=0.7)

    def band(self, series: Series, x: Any) -> None:
        low, high = series["q05"], series["q95"]
        if np.isfinite(low).any():
            self.axes.fill_between(x, low, high, color=series.colour, alpha=0.1, linewidth=0)

    def scales(self, log_x: bool, values: Optional[Any]) -> None:
        """The y axis is logarithmic if given values, most of which it can show."""
        self.axes.set_xscale("log" if log_x else "linear")
        if values is not None and np.mean(values > 0) > 0.5:
            self.axes.set_yscale("log", nonpositive="clip")  # a bar that reaches 0 runs off

    def quantity(self, statistic: Optional[str]) -> str:
        name = literal(self.about["measure"].replace("_", " "))
        size = name if self.about["measure"].endswith(NEVER_NEGATIVE) else f"|{name}|"
        return {
            None: size,
            "mean": f"mean {size}",
            "q95": f"95% quantile of {size}",
            "signed": f"|mean {name}|",
            "max": f"largest {size}",
        }[statistic]

    def save(self) -> None:
        label_short_axis(self.axes.xaxis)
        label_short_axis(self.axes.yaxis)
        entries = {**self.legend, **self.guides}
        longest = max(16 * bool(self.guides), *map(len, self.legend))
        columns = max(1, min(4, int(self.about["width"] * 17 / (longest + 6))))
        below = 0.15 * -(-len(entries) // columns) + 0.05
        height = self.figure.get_figheight() + below
        self.figure.set_figheight(height)
        engine: Any = self.figure.get_layout_engine()
        engine.set(rect=(0, below / height, 1, 1 - below / height))
        # The leading space keeps a label that starts with _ from being hidden.
        names = [f" {name}" for name in entries]
        style = {"frameon": False, "handletextpad": 0.1, "columnspacing": 1, "borderaxespad": 0}
        self.figure.legend(entries.values(), names, loc="lower center", ncol=columns, **style)
        path = self.about["path"]
        self.figure.savefig(path, metadata=NO_DATE[path.rpartition(".")[2]])


def joined(everything: list[Series], column: str) -> Any:
    return np.concatenate([series[column] for series in everything])


def theory_label(row: Record) -> str:
    power = row["predicted_log_power"]
    factor = {0: "", 1: r"\log n"}.get(power, rf"\log^{{{power:g}}} n")
    return rf"$n^{{{-row['predicted_exponent']:.2g}}}{factor}$"


def slope_label(exponent: Optional[float]) -> str:
    if exponent is None:
        return ""
    return f", slope {0 - round(exponent, 2):.2f}".replace("-", "−")  # 0 - 0.0 has no sign


def draw_rate(sheet: Sheet, everything: list[Series]) -> None:
    for series in everything:
        first, sign = series.rows[0], np.sign(series["value"])
        slope = slope_label(first["exponent"])
        sheet.band(series, series["x"])
        sheet.bars(series, sign * series["low"], sign * series["high"])
        sheet.points(series, series["x"], sign * series["value"], slope, linestyle="none")
        sheet.axes.plot(series["x"], series["fit"], color=series.colour)
        if np.isfinite(series["predicted"]).any():
            label = f"theory: {theory_label(first)}"
            if label not in sheet.guides:
                dashes = (1 + 2 * len(sheet.guides), 1.5)
                (sheet.guides[label],) = sheet.axes.plot(
                    series["x"], series["predicted"], color=series.colour, dashes=dashes
                )
    sheet.scales(True, abs(joined(everything, "value")))
    label = sheet.quantity(sheet.about["statistic"])
    sheet.axes.set(xlabel=literal(sheet.about["key"]), ylabel=label)


def draw_scaled(sheet: Sheet, everything: list[Series]) -> None:
    for series in everything:
        sign = np.sign(series["value"])
        sheet.bars(series, sign * series["low"], sign * series["high"])
        sheet.points(series, series["x"], sign * series["value"])
    sheet.scales(True, None)
    sheet.axes.set(xlabel="n", ylabel=f"n × {sheet.quantity(sheet.about['statistic'])}")
    sheet.axes.set_ylim(bottom=0)


def draw_bound(sheet: Sheet, everything: list[Series]) -> None:
    for series in everything:
        sheet.points(series, series["x"], series["largest"])
        style = {"marker": series.marker, "markerfacecolor": "none", "markersize": 2}
        sheet.axes.plot(series["x"], series["bound"], "--", color=series.colour, **style)
    if np.isfinite(joined(everything, "bound")).any():
        (sheet.guides["bound B"],) = sheet.axes.plot([], [], "--", color="0.4")
    sheet.scales(True, joined(everything, "largest"))
    sheet.axes.set(xlabel=literal(sheet.about["key"]), ylabel=sheet.quantity("max"))


def at_n(series: Series) -> str:
    return f", n={series.rows[0]['x']:.0f}"


def draw_trace(sheet: Sheet, everything: list[Series]) -> None:
    for series in everything:
        t, every = series["iteration"], 1 + len(series.rows) // 12
        sheet.band(series, t)
        sheet.points(series, t, abs(series["value"]), at_n(series), markevery=every)
    logarithmic = not sheet.about["linear_trace"]
    sheet.scales(logarithmic, abs(joined(everything, "value")) if logarithmic else None)
    sheet.axes.set(xlabel="iteration", ylabel=sheet.quantity(sheet.about["statistic"]))


def draw_tail(sheet: Sheet, everything: list[Series]) -> None:
    for series in everything:
        sheet.points(series, series["log_1_over_delta"], series["n_times_quantile"], at_n(series))
    sheet.axes.set(xlabel="log(1/δ)", ylabel=f"n × (1 − δ) quantile of\n{sheet.quantity(None)}")


KINDS: dict[str, Callable[[Sheet, list[Series]], None]] = {
    "rate": draw_rate,
    "scaled": draw_scaled,
    "bound": draw_bound,
    "trace": draw_trace,
    "tail": draw_tail,
}


def series_of(rows: list[Record]) -> list[Series]:
    found = []
    for place, group in itertools.groupby(rows, lambda row: int(row["place"])):
        own = list(group)
        name = literal(", ".join(filter(None, [own[0]["label"], own[0]["setting"]])))
        found.append(Series(name, own, COLOURS[place], MARKERS[place]))
    return found


def main() -> None:
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(STYLE)
    parts = json.load(sys.stdin.buffer)
    for (about,), rows in zip(parts[::2], parts[1::2]):
        sheet = Sheet(about)
        KINDS[about["kind"]](sheet, series_of(rows))
        try:
            sheet.save()
        except OSError as error:
            sys.exit(f"cannot write {about['path']}: {error.strerror}")


if __name__ == "__main__":
    main()
