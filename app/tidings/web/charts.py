"""The geometry of charts. The server draws them; plotly then adds hovering and dragging."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import ceil, floor, log10, sqrt
from typing import Any, Literal

from tidings.model.period import Period
from tidings.web.dates import days
from tidings.web.time_axis import TimeAxis

Shape = Literal["bars", "line"]

_BAR_WIDTH = 0.84  # of a bin
_SPARKLINE_BINS = 45
_SPARKLINE_DAYS = 14  # so that a single day is a thin bar and not a block
_SHADES = 5  # as in static/css/charts.css; the eye tells no more apart


@dataclass(frozen=True)
class Series:
    label: str
    values: Mapping[date, float]
    shape: Shape = "bars"
    out_of: Mapping[date, float] | None = None  # draws the values as percentages of these


@dataclass(frozen=True)
class Trace:
    label: str
    shape: Shape
    values: list[float]  # one for each bin
    path: str  # in a box of 100 by 100


@dataclass(frozen=True)
class Chart:
    axis: TimeAxis
    traces: list[Trace]
    top: float
    unit: str

    @cached_property
    def bin_labels(self) -> list[str]:
        return [days(each.first, each.last) for each in self.axis.bins]

    @property
    def figure(self) -> dict[str, Any]:
        """What static/js/charts.js hands to plotly."""
        return {
            "first": self.axis.period.first.isoformat(),
            "length": self.axis.period.length,
            "step": self.axis.step,
            "barWidth": _BAR_WIDTH,
            "top": self.top,
            "unit": self.unit,
            "labels": self.bin_labels,
            "traces": [[trace.label, trace.shape, trace.values] for trace in self.traces],
        }


@dataclass(frozen=True)
class Cell:
    """One shaded bin of a lane."""

    left: float
    width: float
    shade: int
    count: int
    label: str


def time_chart(period: Period, series: Sequence[Series]) -> Chart:
    axis = TimeAxis(period)
    binned = [_binned(axis, each) for each in series]
    top = _round_up(max((max(values) for values in binned), default=0))
    traces = [
        Trace(each.label, each.shape, values, _PATHS[each.shape](axis, values, top))
        for each, values in zip(series, binned, strict=True)
    ]
    return Chart(axis, traces, top, "%" if any(each.out_of is not None for each in series) else "")


def sparkline(counts: Mapping[date, int], period: Period | None = None) -> str:
    """Bars as an SVG path. Without a period they span their own days."""
    if not counts:
        return ""
    period = period or Period(min(counts), max(counts)).widened(_SPARKLINE_DAYS)
    axis = TimeAxis(period, _SPARKLINE_BINS)
    values = axis.binned(counts)
    return _bars(axis, values, max(values))


def lanes(axis: TimeAxis, rows: Sequence[Mapping[date, int]]) -> list[list[Cell]]:
    """All lanes are shaded on one scale, so that they can be compared."""
    binned = [axis.binned(row) for row in rows]
    most = max((max(values) for values in binned), default=0)
    return [
        [
            Cell(
                *axis.extent(span.first, span.last),
                shade=1 + round((_SHADES - 1) * sqrt((value - 1) / max(most - 1, _SHADES))),
                count=int(value),
                label=days(span.first, span.last),
            )
            for span, value in zip(axis.bins, values, strict=True)
            if value
        ]
        for values in binned
    ]


def _binned(axis: TimeAxis, series: Series) -> list[float]:
    values = axis.binned(series.values)
    if series.out_of is not None:
        totals = axis.binned(series.out_of)
        values = [100 * part / (whole or 1) for part, whole in zip(values, totals, strict=True)]
    return [round(value, 2) for value in values]


def _round_up(value: float) -> float:
    """The top of the scale: a round number, and an even one, so that its half is whole too."""
    if value <= 2:
        return 2
    unit = max(2 * 10 ** floor(log10(value / 2.5)), 2)
    return float(ceil(value / unit) * unit)


def _bars(axis: TimeAxis, values: Sequence[float], top: float) -> str:
    width = 100 * axis.step / axis.period.length
    margin, bar = width * (1 - _BAR_WIDTH) / 2, width * _BAR_WIDTH
    return "".join(
        f"M{index * width + margin:.2f} 100v-{100 * value / top:.1f}h{bar:.2f}V100z"
        for index, value in enumerate(values)
        if value
    )


def _line(axis: TimeAxis, values: Sequence[float], top: float) -> str:
    width = 100 * axis.step / axis.period.length
    points = (f"{(i + 0.5) * width:.2f} {100 - 100 * v / top:.1f}" for i, v in enumerate(values))
    return f"M{'L'.join(points)}h0"  # h0 leaves a dot where there is only one point


_PATHS = {"bars": _bars, "line": _line}
