"""Draws one figure of `saddlesweep plot --format json` into Axes. Nothing is computed here."""

import itertools
from dataclasses import dataclass
from typing import Any, Callable, Mapping, Optional

import numpy as np

from .scales import label_axis, scale_for

Record = dict[str, Any]

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers say the same again.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777"]
MARKERS = "os^DvPX*"
CURVE_STYLES = ["-.", (0, (6, 2)), (0, (5, 1.5, 1, 1.5, 1, 1.5)), (0, (2, 2))]
NEUTRAL = "0.3"  # of what the legend says of all series
MOST_MARKERS = 16
BAND_DEPTH = 30  # the factor by which an axis may reach below the lowest point


def literal(text: str) -> str:
    """A user's text, which must not be read as mathematics, nor hidden for a leading _."""
    text = "".join(c if c.isprintable() else " " for c in text).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


@dataclass
class Series:
    name: str
    rows: list[Record]
    colour: Any
    marker: str

    def __getitem__(self, column: str) -> Any:
        return np.array([row[column] for row in self.rows], dtype=float)


def bands_meet(a: Series, b: Series, x_column: str) -> bool:
    low, high = (
        np.interp(a[x_column], b[x_column], b[end], left=np.nan, right=np.nan)
        for end in ("q05", "q95")
    )
    return bool(((a["q05"] < high) & (low < a["q95"])).any())


class Panel:
    """The series of one figure on one Axes."""

    def __init__(
        self, about: Record, axes: Any, labels: Mapping[str, str], colours: Mapping[str, Any]
    ) -> None:
        self.about, self.axes, self.labels = about, axes, labels
        self.series: list[Series] = []
        self.keys: dict[str, Record] = {}  # what the legend explains, and in which style
        for place, group in itertools.groupby(about["rows"], lambda row: int(row["place"])):
            rows = list(group)
            full, brief = rows[0]["algorithm"], rows[0]["label"]
            name = labels.get(full, labels.get(brief, literal(brief)))
            local = "local" if any(row["is_local"] for row in rows) else ""
            name = ", ".join(filter(None, [name, literal(rows[0]["setting"]), local]))
            colour = colours.get(full, colours.get(brief, COLOURS[place]))
            self.series.append(Series(name, rows, colour, MARKERS[place]))

    def column(self, name: str) -> Any:
        return np.concatenate([series[name] for series in self.series])

    def line(self, series: Series, x: Any, y: Any, note: str = "", **style: Any) -> None:
        """The series' own line, which stands for it in the legend."""
        marked = list(range(len(x) - 1, -1, -1 - len(x) // MOST_MARKERS))
        style = {"marker": series.marker, "markerfacecolor": "none", "markevery": marked, **style}
        self.axes.plot(x, y, color=series.colour, label=series.name + note, **style)

    def bars(self, series: Series, x: Any, sign: Any) -> None:
        low, high = sign * series["low"], sign * series["high"]
        shown = np.isfinite(low + high)
        if shown.any():
            self.axes.vlines(x[shown], low[shown], high[shown], color=series.colour, linewidth=0.8)
            for end in low, high:  # Caps show the ends of a bar that another hides.
                self.axes.plot(x[shown], end[shown], "_", color=series.colour, ms=3, mew=0.8)
            self.keys["95% interval"] = {"linestyle": "none", "marker": "|", "markersize": 7}
        rare = series["is_rare"] > 0
        if rare.any():
            cross = {"linestyle": "none", "marker": "x", "markersize": 7, "markeredgewidth": 0.5}
            self.axes.plot(x[rare], (sign * series["value"])[rare], color=NEUTRAL, **cross)
            self.keys["too few seeds"] = cross

    def bands(self, x_column: str) -> None:
        """Bands that overlap would mix into grey, so then there are none."""
        pairs = itertools.combinations(self.series, 2)
        if np.isnan(self.column("q05")).all() or any(bands_meet(*p, x_column) for p in pairs):
            return
        for s in self.series:
            style = {"color": s.colour, "alpha": 0.15, "linewidth": 0}
            self.axes.fill_between(s[x_column], s["q05"], s["q95"], **style)
        self.keys["5% to 95% of values"] = {"linewidth": 6, "alpha": 0.2, "solid_capstyle": "butt"}

    def curves(self, x_column: str) -> None:
        """One that is the same for all series is drawn once."""
        for i, formula in enumerate(self.about["curves"]):
            column, style = f"curve_{i + 1}" if i else "curve", {"linestyle": CURVE_STYLES[i]}
            drawn = {(x, y) for x, y in zip(self.column(x_column), self.column(column)) if y == y}
            if len(drawn) == len(dict(drawn)):
                self.axes.plot(*zip(*sorted(drawn)), color=NEUTRAL, **style)
            else:
                for series in self.series:
                    self.axes.plot(series[x_column], series[column], color=series.colour, **style)
            self.keys[self.labels.get(formula, literal(formula))] = style

    def quantity(self, statistic: str, as_size: bool = False) -> str:
        words = self.about["measure"].split("_")
        name = literal(" ".join("AUC" if word == "auc" else word for word in words))
        name = f"|{name}|" if self.about["is_absolute"] else name
        of = {"": "", "signed": "mean ", "max": "largest "}.get(statistic, f"{statistic} ")
        if statistic.startswith("q"):
            of = f"{float(statistic[1:]):g}% quantile of "
        return f"|{of}{name}|" if as_size and not self.about["is_absolute"] else of + name

    def signs(self, values: Any, as_size: bool) -> Any:
        """What a point is multiplied by. Only rounding takes an unsigned measure below 0."""
        return np.where((as_size or not self.about["is_signed"]) & (values < 0), -1, 1)

    def key_axis(self, x_column: str, name: str) -> None:
        is_traced = self.about["is_traced"] or x_column == "iteration"
        is_linear = self.about["linear_trace"] and is_traced
        x = self.column(x_column)
        self.axes.set_xscale(**{"value": "linear"} if is_linear else scale_for(x))
        label_axis(self.axes.xaxis)
        self.axes.set_xlabel(literal(name))

    def value_axis(self, values: Any, name: str) -> None:
        is_linear = self.about["is_score"] or (values < 0).any()
        self.axes.set_yscale(**{"value": "linear"} if is_linear else scale_for(values))
        self.axes.set_ylabel(name)
        if self.axes.get_yscale() == "log":
            self.cut_off_bands(values)
        label_axis(self.axes.yaxis)

    def cut_off_bands(self, values: Any) -> None:
        """A band that reaches nearly 0 would leave no room for the points."""
        others = [self.column(c) for c in self.about["rows"][0] if c.startswith(("curve", "bound"))]
        shown = np.concatenate([values, *others])
        floor = shown[shown > 0].min() / BAND_DEPTH
        if self.axes.get_ylim()[0] < floor:
            self.axes.set_ylim(floor, 2 * self.axes.dataLim.y1)


def theory_label(row: Record) -> str:
    power = row["predicted_log_power"]
    factor = {0: "", 1: r"\log n"}.get(power, rf"\log^{{{power:g}}} n")
    return rf"theory: $n^{{{-row['predicted_exponent']:.2g}}}{factor}$"


def slope_label(exponent: Optional[float]) -> str:
    if exponent is None:
        return ""
    return f", slope {0 - round(exponent, 2):.2f}".replace("-", "−")  # 0 - 0.0 has no sign


def draw_fit(panel: Panel, series: Series, y: Any) -> None:
    """The points outside the fitted range are joined more faintly."""
    x, fit, axes = series["x"], series["fit"], panel.axes
    slope = slope_label(series.rows[0]["exponent"])
    panel.line(series, x, y, slope, linestyle="none", markevery=1)
    axes.plot(x, fit, color=series.colour)
    for i in np.flatnonzero(np.isnan(fit[:-1] + fit[1:])):
        axes.plot(x[[i, i + 1]], y[[i, i + 1]], color=series.colour, linewidth=0.6, alpha=0.5)
    if np.isfinite(series["predicted"]).any() and theory_label(series.rows[0]) not in panel.keys:
        theories = sum(key.startswith("theory") for key in panel.keys)
        style = {"color": NEUTRAL, "dashes": (3 + 3 * theories, 1.5)}
        axes.plot(x, series["predicted"], **style)
        panel.keys[theory_label(series.rows[0])] = style


def draw_rate(panel: Panel) -> None:
    """An error with a slope is drawn as a size. All else keeps its sign, and so its order."""
    as_size = panel.about["is_error"] and not np.isnan(panel.column("exponent")).all()
    for series in panel.series:
        sign = panel.signs(series["value"], as_size)
        if series.rows[0]["exponent"] is None:
            panel.line(series, series["x"], sign * series["value"])
        else:
            draw_fit(panel, series, sign * series["value"])
        panel.bars(series, series["x"], sign)
    panel.bands("x")
    panel.curves("x")
    panel.key_axis("x", "iteration" if panel.about["key"] == "t" else panel.about["key"])
    values, name = panel.column("value"), panel.quantity(panel.about["statistic"], as_size)
    panel.value_axis(panel.signs(values, as_size) * values, name)


def draw_scaled(panel: Panel) -> None:
    as_size = panel.about["is_error"]
    for series in panel.series:
        sign = panel.signs(series["value"], as_size)
        panel.line(series, series["x"], sign * series["value"])
        panel.bars(series, series["x"], sign)
    panel.curves("x")
    panel.key_axis("x", "n")
    panel.axes.set_ylabel(f"n × {panel.quantity(panel.about['statistic'], as_size)}")
    if as_size or not (panel.column("value") < 0).any():
        panel.axes.set_ylim(bottom=0)


def draw_bound(panel: Panel) -> None:
    for series in panel.series:
        panel.line(series, series["x"], series["largest"])
        style = {"marker": series.marker, "markerfacecolor": "none", "markersize": 2}
        panel.axes.plot(series["x"], series["bound"], "--", color=series.colour, **style)
    if np.isfinite(panel.column("bound")).any():
        panel.keys["bound B"] = {"linestyle": "--"}
    panel.curves("x")
    panel.key_axis("x", panel.about["key"])
    panel.value_axis(panel.column("largest"), panel.quantity("max"))


def at_n(series: Series) -> str:
    return f", n={series.rows[0]['x']:.0f}"


def draw_trace(panel: Panel) -> None:
    for series in panel.series:
        sign = panel.signs(series["value"], False)
        panel.line(series, series["iteration"], sign * series["value"], at_n(series))
        panel.bars(series, series["iteration"], sign)
    panel.bands("iteration")
    panel.curves("iteration")
    panel.key_axis("iteration", "iteration")
    values = panel.column("value")
    panel.value_axis(panel.signs(values, False) * values, panel.quantity(panel.about["statistic"]))


def draw_tail(panel: Panel) -> None:
    for series in panel.series:
        panel.line(series, series["log_1_over_delta"], series["n_times_quantile"], at_n(series))
    panel.axes.set(xlabel="log(1/δ)", ylabel=f"n × (1 − δ) quantile of\n{panel.quantity('')}")


KINDS: dict[str, Callable[[Panel], None]] = {
    "rate": draw_rate,
    "scaled": draw_scaled,
    "bound": draw_bound,
    "trace": draw_trace,
    "tail": draw_tail,
}


def draw(figure: Record, axes: Any, labels: Mapping[str, str], colours: Mapping[str, Any]) -> None:
    """Labels all that a legend should explain, but makes no legend."""
    panel = Panel(figure, axes, labels, colours)
    KINDS[figure["kind"]](panel)
    for name, style in panel.keys.items():
        axes.plot([], [], **{"color": NEUTRAL, **style}, label=name)
    if figure["title"]:
        axes.set_title(literal(figure["title"]))
