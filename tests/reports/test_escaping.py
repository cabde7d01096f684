"""The user's text stays text in every kind of report."""

import io
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ptxc.reports import html, markdown
from ptxc.reports.progress import progress_bar

TRICKY = st.lists(
    st.sampled_from([*"\\`*_[]()<>|&~#!\"'-a", "<b>", "&amp;", "[a](b)", "1. a", "</td>", "``"]), min_size=1, max_size=8
).map("".join)


class Document(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], {}, ""
        self.feed(source)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(attrs)

    def handle_data(self, data):
        self.text += data


def rendered(source):
    return Document(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source))


@given(TRICKY)
@settings(max_examples=60, deadline=None)
def test_html_keeps_text_and_attributes(text):
    document = Document(html.element("p", text, title=text))
    assert (document.tags, document.text, document.attributes) == (["p"], text, {"title": text})


@given(TRICKY)
@settings(max_examples=150, deadline=None)
def test_markdown_keeps_text(text):
    document = rendered(markdown.text(text))
    assert (document.tags, document.text.strip()) == (["p"], text)


@given(TRICKY.filter(lambda text: "\\|" not in text))
@settings(max_examples=150, deadline=None)
def test_markdown_table_keeps_its_cells(text):
    document = rendered(markdown.table(["a", "b"], [[text, markdown.code(text)]]))
    assert document.tags == ["table", "thead", "tr", "th", "th", "tbody", "tr", "td", "td", "code"]
    assert [line for line in document.text.splitlines() if line] == ["a", "b", text, text]


def test_a_code_block_cannot_be_closed_from_inside():
    assert rendered(markdown.code_block("```\n<b>")).tags == ["pre", "code"]


@pytest.mark.parametrize("prose", [html.prose, lambda message: MarkdownIt().renderInline(markdown.prose(message))])
def test_prose_sets_quoted_parts_as_code(prose):
    assert prose("use `<a>` & go") == "use <code>&lt;a&gt;</code> &amp; go"
    assert prose("one ` alone") == "one ` alone"


def test_a_page_stands_alone_and_can_be_encoded():
    page = html.page("</title><script>", html.table(["name"], [["bad\udcff\x1b"]]))
    document = Document(page)
    assert "script" not in document.tags
    assert not {"src", "href"} & set(document.attributes)
    assert "prefers-color-scheme: dark" in page
    assert "bad\ufffd\ufffd".encode() in page.encode()


@pytest.mark.parametrize("terminal", [True, False])
def test_the_progress_bar_is_for_terminals(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr("sys.stderr", stream)
    with progress_bar("Checking") as show:
        show(3, 7, "[/bold]a.cu")
    assert ("3/7" in stream.getvalue() and "[/bold]a.cu" in stream.getvalue()) if terminal else not stream.getvalue()
