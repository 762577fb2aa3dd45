"""Charts as Vega-Lite, drawn without a browser, and their stand-ins in text."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from math import ceil
from typing import Any

from intel_pipeline.reports.model import Chart, Span

_BARS = "▁▂▃▄▅▆▇█"
_SHADES = "·░▒▓█"
_BLUE = "#2b6cb0"


def sparkline(counts: Sequence[int]) -> Span:
    return _scaled(counts, max(counts, default=0), _BARS)


def heat_strip(counts: Sequence[int], hottest: int) -> Span:
    return _scaled(counts, hottest, _SHADES)


def trend_chart(series: Mapping[str, Sequence[int]], as_of: date) -> Chart:
    """One small bar chart for each topic. A series holds spans of 7 days, and its last ends on `as_of`."""
    import altair as alt

    title = "Signals a week"
    rows = [
        {"topic": topic, "week": (as_of - timedelta(weeks=age)).isoformat(), "signals": count}
        for topic, counts in series.items()
        for age, count in enumerate(reversed(counts))
    ]
    bars = alt.Chart(alt.Data(values=rows), width=240, height=70).mark_bar(color=_BLUE)
    encoded = bars.encode(
        x=alt.X("week:T", title=None, scale=alt.Scale(type="utc"), axis=alt.Axis(format="%b", tickCount="month")),
        y=alt.Y("signals:Q", title=None, axis=alt.Axis(tickMinStep=1)),
    )
    panels = encoded.facet(alt.Facet("topic:N", title=None, sort=list(series)), columns=2, title=title)
    return Chart(title, panels.resolve_scale(y="independent").to_dict())


def heat_map(counts: Mapping[str, Sequence[int]], columns: Sequence[str], title: str) -> Chart:
    import altair as alt

    rows = [
        {"category": category, "period": column, "buyers": count}
        for category, series in counts.items()
        for column, count in zip(columns, series, strict=True)
    ]
    hottest = max(max(series) for series in counts.values())
    grid = alt.Chart(alt.Data(values=rows), width=alt.Step(48), height=alt.Step(22)).encode(
        x=alt.X("period:O", title=None, sort=list(columns), axis=alt.Axis(labelAngle=0)),
        y=alt.Y("category:N", title=None, sort=list(counts), axis=alt.Axis(labelLimit=220)),
    )
    scale = alt.Scale(range=["#f7fafc", _BLUE], domain=[0, hottest], interpolate="rgb")
    cells = grid.mark_rect(stroke="white").encode(color=alt.Color("buyers:Q", scale=scale, legend=None))
    ink = alt.condition(alt.datum.buyers > hottest * 0.6, alt.value("white"), alt.value("#1a202c"))
    numbers = grid.mark_text().encode(text="buyers:Q", color=ink).transform_filter(alt.datum.buyers > 0)
    return Chart(title, (cells + numbers).properties(title=title).to_dict())


def to_svg(spec: dict[str, Any]) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def to_png(spec: dict[str, Any]) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[])


def _scaled(counts: Sequence[int], highest: int, marks: str) -> Span:
    """Only zero gets the lowest mark."""
    return Span("".join(marks[ceil(count * (len(marks) - 1) / max(highest, 1))] for count in counts), style="graphic")
