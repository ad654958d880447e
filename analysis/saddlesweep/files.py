"""A figure as a file of its own, in a style for papers and with its legend below the axes."""

from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from .drawing import Record, draw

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
NO_DATE: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}

LETTERS_PER_INCH = 17
LINE_HEIGHT = 0.15  # inches


def add_legend(sheet: Figure, axes: Any) -> float:
    """It hangs below the figure, so that the axes keep their shape. Returns its height."""
    handles, names = axes.get_legend_handles_labels()
    longest = max(len(name) - 6 * name.count("$") for name in names)
    columns = max(1, min(4, int(sheet.get_figwidth() * LETTERS_PER_INCH / (longest + 5))))
    style = {"frameon": False, "handletextpad": 0.4, "columnspacing": 1, "borderaxespad": 0}
    sheet.legend(handles, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncol=columns, **style)
    return LINE_HEIGHT * -(-len(names) // columns) + 0.05


def save(figure: Record, path: str, width: float) -> None:
    with matplotlib.style.context(["default", STYLE]):
        sheet = Figure(figsize=(width, 0.72 * width), layout="constrained")
        axes = sheet.add_subplot()
        draw(figure, axes, {}, {})
        page = Bbox([[0, -add_legend(sheet, axes)], [width, sheet.get_figheight()]])
        sheet.savefig(path, bbox_inches=page, metadata=NO_DATE[path.rpartition(".")[2]])
