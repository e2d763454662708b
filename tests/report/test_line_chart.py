"""The line chart, read back from its SVG."""

from xml.etree import ElementTree

import pytest

from cltc_spark.report.line_chart import Panel, Point, Series, line_chart, style


def drawn(*series, title="title", ticks=None):
    panel = Panel(title, "x", "y", ticks or {0: ["first"], 1: ["last"]}, series)
    return ElementTree.fromstring(line_chart([[panel]], panel_height=100))


def texts(svg, path=".//{*}text"):
    return [text.text for text in svg.iterfind(path)]


def y_labels(svg):
    return texts(svg, ".//{*}text[@text-anchor='end']")


def vertices(svg):
    return [tuple(map(float, pair.split(","))) for pair in svg.find(".//{*}polyline").get("points").split()]


def test_points_and_error_bars_lie_at_their_values():
    svg = drawn(Series("a", style(0), [Point(0, 0.25, 0.2), Point(1, 0.95, 0.2)]))
    assert y_labels(svg) == ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]  # from y = 120 up to y = 20
    assert vertices(svg) == [(54, 95), (486, 25)]
    assert [bar.get("d") for bar in svg.iterfind(".//*[@class='error']")] == ["M54 75V115", "M486 20V45"]


@pytest.mark.parametrize(("score", "labels"), [(0, "0.00 0.01"), (0.5, "0.49 0.50 0.51"), (1, "0.99 1.00")])
def test_one_point_gets_an_axis_within_zero_and_one(score, labels):
    svg = drawn(Series("a", style(0), [Point(20, score)]), ticks={20: ["20"]})
    assert y_labels(svg) == labels.split()
    assert vertices(svg)[0][0] == 270


def test_a_series_without_points_is_not_in_the_legend():
    svg = drawn(Series("absent", style(0), []), Series("present", style(1), [Point(0, 0.5)]))
    assert texts(svg, "*[@class='legend']/{*}text") == ["present"]


def test_many_series_and_ticks_stay_apart_and_inside():
    points = [Point(x, 0.5) for x in range(1, 101)]
    series = [Series(f"series {n}", style(n), points) for n in range(30)]
    svg = drawn(*series, ticks={x: [f"tick {x}"] for x in range(1, 101)})
    width, height = map(float, svg.get("viewBox").split()[2:])
    legend = [(float(text.get("x")), float(text.get("y"))) for text in svg.iterfind("*[@class='legend']/{*}text")]
    assert len(set(legend)) == len({one.style for one in series}) == 30
    assert all(0 < x < width - 40 and y < height for x, y in legend)
    assert len(vertices(svg)) == 100
    labels = [text for text in texts(svg) if text.startswith("tick")]
    assert labels[-1] == "tick 100" and 8 < len(labels) < 16


def test_text_is_escaped():
    text = '</text><script>"中文"&{{7*7}}'
    svg = drawn(Series(f"{text}\x00", style(0), [Point(0, 0.5)]), title=text, ticks={0: [text]})
    assert [found.strip() for found in texts(svg)].count(text) == 3
    assert svg.find(".//{*}script") is None
