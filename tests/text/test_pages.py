import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cltc_spark.errors import BadRecord
from cltc_spark.text.markup import MAX_ATTRIBUTES, MAX_NESTING, MAX_TAGS
from cltc_spark.text.pages import MAX_PAGE_BYTES, Page, extract

STORY = [
    "The harbour ferry will run every twenty minutes from May, the town council said after a long debate on Monday.",
    "Two new boats have been ordered from a yard up the coast, and the old landing stage is to be rebuilt in stone.",
    "Fares stay as they are for the first year, although season tickets will no longer cover bicycles or trailers.",
]
CHINESE_STORY = [
    "市议会周一经过长时间讨论后宣布，港口渡轮从五月起每二十分钟一班。",
    "两艘新船已经向沿海的一家船厂订购，旧码头也将用石料重新修建。",
    "第一年票价保持不变，不过月票将不再包含自行车和拖车的费用。",
]
MENU = "<ul>" + "".join(f'<li><a href="/{i}">Section number {i}</a></li>' for i in range(60)) + "</ul>"
ASIDE = "This is a whole sentence that has nothing to do with the story, though it is written just like one."


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def main_lines(html):
    return extract(html).text.split("\n")


@pytest.mark.parametrize("story", [STORY, CHINESE_STORY])
@pytest.mark.parametrize(
    "layout",
    [
        "{menu}{story}{menu}",
        "<nav>{aside}</nav><article>{story}</article><footer>{aside}</footer>",
        '<div>{story}<div class="shareBar">{aside}</div></div>',
        '<div>{story}<div style="display: none">{aside}</div></div>',
        '<div>{story}</div><div id="comments">' + '<div class="comment">{aside}</div>' * 20 + "</div>",
        '<div class="has-sidebar"><div>{story}</div><div class="sidebar">{aside}</div></div>',
        "<div>{story}" + '<div><h3><a href="/x">The headline of another story</a></h3>{aside}</div>' * 5 + "</div>",
        "<table><tr><td>{menu}</td><td>{story}</td></tr></table>",
        "<nav>{menu}<div>{story}</div>",
        "<div hidden>{story}</div>",
    ],
)
def test_the_story_is_found_in_common_layouts(layout, story):
    assert main_lines(layout.format(menu=MENU, story=paragraphs(story), aside=paragraphs([ASIDE]))) == story


def test_line_breaks_part_paragraphs_and_inline_tags_do_not():
    html = "<div>First <b>li</b>ne<br>Second\n  line &amp; a <a href='/x'>link</a> in it</div>"
    assert main_lines(html) == ["First line", "Second line & a link in it"]


def test_the_headline_of_a_full_story_is_left_to_the_title():
    html = f"<title>More ferries | Harbour Post</title><h1>More ferries</h1>{paragraphs(STORY)}"
    assert extract(html) == Page("More ferries | Harbour Post", "\n".join(STORY))


def test_a_short_story_under_the_headline_beats_longer_text_further_down():
    html = (
        f"<title>More ferries</title><div><h1>More ferries</h1>{paragraphs(STORY * 2)}</div>"
        f"{MENU * 6}<div>{paragraphs([ASIDE] * 9)}</div>"
    )
    assert main_lines(html) == STORY * 2


def test_scripts_and_comments_end_where_a_browser_ends_them():
    html = "<!--<script>-->One<br><script>if (a<b) c('</div><!--')</SCRIPT >two<p><!-->three</p><script>open"
    assert extract(html).text == "One\ntwo\nthree"


def test_a_tag_that_is_only_spoken_of_hides_nothing():
    html = '<title>On the <style> tag</title><meta content="use <script> less"><img alt="a > b"><p>Text</p>'
    assert extract(html) == Page("On the <style> tag", "Text")


def test_a_page_of_teasers_keeps_them_all():
    html = "".join(f'<div><h2><a href="/x">A headline to click on</a></h2><p>{line}</p></div>' for line in STORY)
    assert main_lines(html) == STORY


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("", Page("", "")),
        ("just words", Page("", "just words")),
        ("<p>股市\0上涨</p>", Page("", "股市上涨")),
        ("<h1>Ferries</h1><p>They run.</p>", Page("Ferries", "Ferries\nThey run.")),
        (f"<header><h1>Ferries</h1></header>{MENU}<div><p>They run.</p></div>", Page("Ferries", "Ferries\nThey run.")),
        ("<footer>Only this.</footer>", Page("", "Only this.")),
        ("<title> Only\n a title </title>", Page("Only a title", "")),
        ("<title>Frames</title><frameset><frame src=a></frameset>", Page("Frames", "")),
        ("<p>Text<svg><title>An icon</title></svg></p>", Page("", "Text")),
        ('<a name="top"><p>Not a link.</p>', Page("", "Not a link.")),
        (MENU, Page("", "")),
    ],
)
def test_tiny_pages(html, expected):
    assert extract(html) == expected


def test_the_papers_rule_keeps_all_visible_text_but_anchors():
    html = (
        '<nav>Go <a href="/">home</a></nav><p>Read<a href="/x">this</a>now</p><script>code()</script><style>p{}</style>'
        "<!-- note --><div hidden><p>secret</p></div><footer>Small print</footer>"
    )
    assert extract(html, "all").text == "Go\nRead now\nSmall print"


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda: "x" * (MAX_PAGE_BYTES + 1), "page too large"),
        (lambda: "<br>" * (MAX_TAGS + 1), "page has too many tags"),
        (lambda: "<div>" * (MAX_NESTING + 1), "page nested too deeply"),
        (lambda: "<span><div></span>" * (MAX_NESTING + 1), "page nested too deeply"),
        (lambda: "<li><dd>" * MAX_NESTING, "page nested too deeply"),
        (lambda: "<table><tr><td>" * (MAX_NESTING + 1), "page nested too deeply"),
        (lambda: "<p " + " ".join(f'a{i}="x"' for i in range(MAX_ATTRIBUTES + 1)) + ">", "tag has too many attributes"),
    ],
)
def test_a_page_past_a_limit_is_rejected(build, reason):
    with pytest.raises(BadRecord, match=f"^{reason}$"):
        extract(build())


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: "<div>" * MAX_NESTING + "word", 1),
        (lambda: "<b>word " * 2 * MAX_NESTING, 2 * MAX_NESTING),
        (lambda: "<dl>" + "<dt>word<dd>word" * MAX_NESTING, 2 * MAX_NESTING),
        (lambda: "<p>word" * 2 * MAX_NESTING, 2 * MAX_NESTING),
        (lambda: "<table>" + "<tr><td><span>word</td></tr>" * 2 * MAX_NESTING, 2 * MAX_NESTING),
        (lambda: "".join(f"<p><font color={i}>word" for i in range(2 * MAX_NESTING)), 2 * MAX_NESTING),
        (lambda: "<svg>" + "<path/>" * 2 * MAX_NESTING + "</svg>word", 1),
        (lambda: "<script>" + "'<div>'" * 2 * MAX_NESTING + "</script>word", 1),
        (lambda: '<p title="' + "a " * 2 * MAX_ATTRIBUTES + '">word', 1),
    ],
)
def test_large_and_careless_pages_within_the_limits_are_read(build, words):
    assert extract(build()).text.split() == ["word"] * words


PIECES = ["<div>", "</div>", "<p>", "<a href=x>", "</a>", "<h1>", "<nav>", "<table>", "<td>", "<li>", "<br>", "<", " "]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, ASIDE, "\ud800"]) | st.text(max_size=5)), st.sampled_from(["main", "all"]))
def test_any_markup_gives_tidy_lines(pieces, rule):
    text = extract("".join(pieces), rule).text
    assert not text or all(line and line == " ".join(line.split()) for line in text.split("\n"))
