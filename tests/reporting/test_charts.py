"""Colours, restyling and fonts."""

import matplotlib
import pytest
from matplotlib.figure import Figure

from simbalance.errors import InputError
from simbalance.reporting import lettering
from simbalance.reporting.charts import Mark, Reference, dot_chart, line_chart
from simbalance.reporting.document import Document
from simbalance.reporting.files import write_report
from simbalance.reporting.words import Point
from tests.reporting.layout import drawn_texts, faults

VALUE = Point(0.3, 0.28, 0.32, share=True)
UNASSIGNED = "\u0378\u0379"  # No font has these.


def chart(name="wins", series=("A", "B"), panels=("2 players", "3 players")):
    marks = [
        Mark(VALUE, "Seat 1", series=label, panel=panel) for panel in panels for label in series
    ]
    fair = [Reference(0.5, "Fair share", panel=panels[0])]
    return dot_chart(name, "A lead lasts under B", marks, axis="Games won", references=fair)


def texts(drawn):
    return {" ".join(text.get_text().split()) for text in drawn_texts(drawn)}


def colours(drawn):
    (legend,) = drawn.legends
    pairs = zip(legend.get_texts(), legend.legend_handles, strict=True)
    return {text.get_text(): handle.get_color() for text, handle in pairs}


def test_a_variant_keeps_its_colour_throughout_a_document():
    many = [f"variant {place}" for place in range(12)]
    figures = [chart("all", many), chart("some", many[:2:-2]), chart("others", ["x", many[0]])]
    first, second, third = (
        colours(f()) for f in Document(title="", basis=[], figures=figures).figures
    )
    assert len(set(first.values())) == len(first)
    assert second.items() <= first.items()
    assert third[many[0]] == first[many[0]] != third["x"]


def test_a_reference_stands_in_its_own_panel_only():
    dashed = [
        [line.get_xdata()[0] for line in axes.lines if line.get_linestyle() == "--"]
        for axes in chart()().axes
    ]
    assert dashed == [[50], []]


def test_labels_rename_any_text_and_leave_the_figure_as_it_was():
    figure = chart()
    labels = {"A": "Old", "B": "New", "Seat 1": "Starter", "2 players": "Duel", "Games won": "Wins"}
    renamed = texts(figure(labels=labels))
    assert renamed >= {*labels.values(), "A lead lasts under New"} and not renamed & {*labels}
    assert texts(figure(title="Mine")) >= {*labels, "Mine"}


def test_lines_are_labelled_in_place_even_where_they_meet():
    marks = [Mark(VALUE, x=x, series=f"variant {n}") for n in range(12) for x in (1, 2)]
    drawn = line_chart("lines", "Title", marks, x_axis="x", y_axis="y")()
    assert not drawn.legends and not faults(drawn)
    assert texts(drawn) >= {mark.series for mark in marks}


@pytest.mark.parametrize("panels", [["2 players"], ["2 players", "3 players", "4 players"]])
def test_a_figure_draws_in_one_given_axes_and_leaves_its_neighbour_alone(panels):
    own = Figure(figsize=(11, 5), layout="constrained")
    left, right = own.subplots(1, 2)
    assert chart(panels=panels)(title="Mine", ax=right) is own
    assert right.get_title().startswith("Mine") and not own.get_suptitle()
    assert not left.has_data() and not left.child_axes
    assert texts(own) >= {"A", "B", "Seat 1"}
    assert all(panel in " ".join(texts(own)) for panel in panels)
    assert not faults(own)


def test_a_figure_takes_one_axes_for_each_panel():
    given = Figure().subplots(2)
    chart()(ax=given)
    assert all(axes.has_data() for axes in given)
    with pytest.raises(InputError, match="2 panels"):
        chart()(ax=Figure().subplots(3))


def test_letters_that_the_usual_font_lacks_come_from_another(monkeypatch):
    stix = f"{matplotlib.get_data_path()}/fonts/ttf/STIXGeneral.ttf"
    monkeypatch.setattr(lettering.font_manager, "findSystemFonts", lambda: [stix])
    drawn = chart(series=["Ⓐ", "B"])()
    assert "Ⓐ" in texts(drawn) and not faults(drawn)


def test_letters_that_no_font_has_get_a_stand_in_and_a_notice(tmp_path):
    figure = chart(series=[UNASSIGNED, "B"])
    with pytest.warns(UserWarning, match="No font"):
        drawn = figure()
    assert "[1]" in texts(drawn) and not faults(drawn)
    notices = []
    page = write_report(Document(title="", basis=[], figures=[figure]), tmp_path, notices.append)
    assert len(notices) == 1 and UNASSIGNED in notices[0]
    assert f"[1] is {UNASSIGNED}." in page.read_text("utf-8")
