import shlex
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from matplotlib.text import Text

from simbalance.reporting.canvas import png
from simbalance.reporting.charts import Mark, dot_chart
from simbalance.reporting.document import Document, Replay, Table
from simbalance.reporting.files import write_report
from simbalance.reporting.markdown import markdown
from simbalance.reporting.pages import notebook, page
from simbalance.reporting.words import Point
from tests.reporting.documents import of_compare, of_length, of_run, of_sweep, printed
from tests.stats.synthetic import walk

NAMES = [
    '<script>alert("x")</script>',
    "[bold red]a[/] [link](http://a.b) ![i](c)",
    r"$\frac{a$ and $b^$",
    "_a_ *b* `c` ~~d~~ | e &amp; \\",
    "1. Ünï Жук :smile:",
    "- {{ 7 * 7 }} #",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.alts, self.links = set(), [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [dict(attrs)["href"]] if tag == "a" else []
        self.alts += [value for name, value in attrs if name == "alt"]

    def handle_data(self, data):
        self.texts.append(data.strip())


def full_of(name):
    marks = [Mark(Point(1, 0, 2), name, series=name), Mark(Point(2, 1, 3), name, series="other")]
    return Document(
        title=name,
        remarks=[name],
        basis=[name],
        figures=[dot_chart(name, name, marks, axis=name)],
        tables=[Table(title=name, columns=[name, "b"], rows=[[name, "c"]], headline=True)],
        replays=[Replay(name, name)],
        command=f"```{name}",
    )


@pytest.mark.parametrize("name", NAMES)
def test_a_users_name_stays_text_everywhere(name):
    document = full_of(name)
    from_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    rendered = {
        page(document, {name: b""}): 10,
        from_markdown(markdown(document)): 9,
        notebook(document): 6,
    }
    for html, places in rendered.items():
        parsed = Page(html)
        assert parsed.texts.count(name) == places
        assert not parsed.tags & {"script", "em", "s", "strong"}
        assert all(link.startswith("#") for link in parsed.links)
    assert printed(document).count(name) == 6
    drawn = document.figures[0]()
    assert png(drawn).startswith(b"\x89PNG")
    letters = "".join(name.split())
    holding = [text for text in drawn.findobj(Text) if "".join(text.get_text().split()) == letters]
    assert len(holding) >= 4 and not any(text.get_parse_math() for text in holding)


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in printed(full_of("a\x1b[2Jb"))


def test_a_replay_command_survives_the_shell():
    cell = walk(50, folder="my runs/it's $HOME")
    games = cell.read("games", 0, 50)
    longest = games["game_id"][games["turns"].arg_max()]
    command = of_run(cell).replays[0].command
    assert shlex.split(command) == ["simbalance", "replay", "my runs/it's $HOME", str(longest)]


def test_a_new_report_removes_the_old_figures_but_not_a_users_files(tmp_path):
    write_report(full_of("../../First"), tmp_path)
    (tmp_path / "figures" / "mine.png").write_text("mine")
    assert (tmp_path / "figures" / "first.png").exists()
    path = write_report(full_of("second"), tmp_path)
    assert {each.name for each in (tmp_path / "figures").iterdir()} == {"mine.png", "second.png"}
    assert "](figures/second.png)" in (tmp_path / "report.md").read_text()
    assert Page(path.read_text()).alts[0].startswith("second.")


def cells(blocks, **more):
    return [
        replace(
            walk(blocks, head_start=start, **more), variant=f"at={start}", settings={"at": start}
        )
        for start in (0, 1, 3)
    ]


@pytest.mark.parametrize("build", [of_run, of_length, of_compare, of_sweep])
@pytest.mark.parametrize("blocks", [1, 300])
def test_every_figure_draws_with_a_title_a_labelled_axis_and_alt_text(build, blocks):
    figures = build(*cells(blocks, cap=22, skills={"a": 0, "b": 1})).figures
    assert figures
    for figure in figures:
        drawn = figure()
        assert drawn.get_suptitle().split() == figure.title.split()
        assert drawn.axes[-1].get_xlabel()
        assert len(figure.alt) > len(figure.title) + 10
