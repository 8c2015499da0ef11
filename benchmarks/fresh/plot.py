"""Delay against requests, for the results of one market."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fresh.tables import Result
from fresh.timeline import Kind

_TITLES = {Kind.NEW: "A new listing", Kind.PRICE: "A price change", Kind.REMOVAL: "A removal"}
_ADAPTIVE, _FIXED = "#1f6fb2", "#c2491d"


def plot(results: Sequence[Result], path: Path) -> None:
    figure = Figure(figsize=(10, 3.5), layout="constrained")
    panels = figure.subplots(1, len(_TITLES), sharex=True)
    for axes, kind in zip(panels, _TITLES, strict=True):
        _panel(axes, kind, results)
    panels[0].set_ylabel("Hours until noticed")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    # The same results give the same file.
    with rc_context({"svg.hashsalt": "freshness"}):
        figure.savefig(path, metadata={"Date": None})


def _panel(axes: Axes, kind: Kind, results: Sequence[Result]) -> None:
    timed = [result for result in results if result["delays"][kind]["count"]]
    timed.sort(key=lambda result: result["requests"]["mean"])
    adaptive = [result for result in timed if result["budget"] is not None]
    fixed = [result for result in timed if result["budget"] is None]
    for name, chosen, colour, styles in (
        ("With a budget", adaptive, _ADAPTIVE, ("o-", "o:")),
        ("Fixed jobs", fixed, _FIXED, ("s", "s")),
    ):
        if not chosen:
            continue
        requests = [result["requests"]["mean"] for result in chosen]
        means, p95s = ([r["delays"][kind][figure] for r in chosen] for figure in ("mean", "p95"))
        axes.plot(requests, means, styles[0], color=colour, label=f"{name}, mean")
        label = f"{name}, 95th percentile"
        axes.plot(requests, p95s, styles[1], color=colour, markerfacecolor="white", label=label)
    most = max(result["requests"]["mean"] for result in results)
    axes.set(title=_TITLES[kind], xlabel="Requests a day", xlim=(0, most * 1.08))
    axes.set_ylim(0, axes.get_ylim()[1] * 1.08)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
