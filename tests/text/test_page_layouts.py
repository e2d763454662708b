"""Layouts that hide an article, or pass something else off as one."""

import json
import time
from itertools import chain
from pathlib import Path

import pytest

from cltc_spark.text.pages import extract

ENGLISH = {
    "headline": "Harbour ferry to run more often",
    "story": [
        "The harbour ferry will run every twenty minutes from May, the council said after a debate on Monday.",
        "Two new boats have been ordered from a yard up the coast, and the landing stage is to be rebuilt in stone.",
        "Fares stay as they are for the first year, but season tickets will no longer cover bicycles or trailers.",
        "Islanders have often asked for a later crossing, and one will be tried on Fridays until the end of summer.",
    ],
    "notice": "By opening a Post account you accept these terms, which we may change at any time without notice.",
    "reply": "I took the harbour ferry often as a child, and I still think that a bridge would have cost far less.",
}
CHINESE = {
    "headline": "港口渡轮五月起加密班次",
    "story": [
        "市议会周一经过长时间讨论后宣布，港口渡轮从五月起每二十分钟一班。",
        "两艘新船已经向沿海的一家船厂订购，旧码头也将用石料重新修建。",
        "第一年票价保持不变，不过月票将不再包含自行车和拖车的费用。",
        "岛上居民一直希望增加夜间班次，今年夏天将先在每个周五试行。",
    ],
    "notice": "用户完成注册即视为接受本协议的全部条款，本站有权随时修改而无须另行通知。",
    "reply": "我小时候经常坐港口渡轮去上学，到现在还是觉得修一座桥要划算得多。",
}
CASES = Path(__file__).parents[1] / "cases"


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


class Site:
    """Fills a layout with the texts of one language."""

    def __init__(self, headline, story, notice, reply):
        self.headline, self.story, self.notice, self.reply = headline, story, notice, reply

    def read(self, layout, **more):
        """The main text's lines, without the headline."""
        body = layout.format(
            h1=f"<h1>{self.headline}</h1>",
            story=paragraphs(self.story),
            p=[paragraphs([line]) for line in self.story],
            notice=paragraphs([self.notice] * 3),
            agreement=paragraphs([self.notice] * 60),
            reply=paragraphs([self.reply]),
            **more,
        )
        text = extract(f"<title>{self.headline} | Post</title><nav><a href='/'>Home</a></nav>{body}").text
        return [line for line in text.splitlines() if line != self.headline]


@pytest.fixture(params=[ENGLISH, CHINESE], ids=["en", "zh"])
def site(request):
    return Site(**request.param)


@pytest.mark.parametrize(
    "hiding",
    [
        "hidden",
        'style="DISPLAY : none"',
        'style="visibility:hidden"',
        'class="hide"',
        'class="box d-none"',
        'class="modal fade"',
        'role="dialog"',
        'id="loginPopup"',
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "<div>{h1}<div>{text}</div></div><div {hiding}>{agreement}</div>",
        "<div {hiding}><h1>Terms</h1><div>{agreement}</div></div><div>{h1}<div>{text}</div></div>",
        "<div>{text}</div><div {hiding}>{agreement}</div>",
        "{h1}<div {hiding}>{agreement}</div><div>{text}</div>",
    ],
)
@pytest.mark.parametrize("length", [1, 4])
def test_a_hidden_agreement_never_replaces_the_article(site, layout, hiding, length):
    assert site.read(layout, hiding=hiding, text=paragraphs(site.story[:length])) == site.story[:length]


@pytest.mark.parametrize(
    "layout",
    [
        '<p>Loading</p><div hidden id="S:0">{h1}{story}</div>',
        '<div>{h1}{p[0]}<div hidden id="S:1">{p[1]}{p[2]}</div>{p[3]}</div>',
        '<div>{h1}{p[0]}<div hidden="until-found">{p[1]}{p[2]}</div>{p[3]}</div>',
        '{h1}<div style="visibility: hidden; opacity: 0">{story}</div><div hidden>{agreement}</div>',
        '<div>{h1}<div style="visibility: hidden">{story}</div></div><div class="cookies">{notice}</div>',
        '{h1}<p>Loading</p><div style="display:none">{story}</div>',
        '{h1}<div style="display:none">{story}</div><div hidden>{agreement}</div>',
        '<div style="display:none">{h1}{story}</div><div class="consent">{notice}</div>',
        '<div>{h1}{p[0]}<div class="hidden md:block">{p[1]}{p[2]}</div>{p[3]}</div>',
        '<div>{h1}{p[0]}<div class="overflow-hidden">{p[1]}{p[2]}</div>{p[3]}</div>',
        '<div class="modal-open">{h1}{story}</div>',
        "<form>{h1}{story}</form>",
    ],
)
def test_an_article_that_a_script_shows_is_read(site, layout):
    assert site.read(layout) == site.story


@pytest.mark.parametrize(
    "name",
    [
        "port-authority",
        "authorized",
        "subscriber-only",
        "subscriberContent",
        "subscription-required",
        "shareholders",
        "creditors",
        "accreditation",
        "socialism",
        "commentator",
        "unrelated",
        "popularity",
        "text tag-social-media",
        "text category-advertising",
        "text has-share-buttons",
    ],
)
@pytest.mark.parametrize("attribute", ["class", "id"])
def test_an_innocent_name_deletes_nothing(site, attribute, name):
    assert site.read(f'<div>{{h1}}{{p[0]}}<div {attribute}="{name}">{{p[1]}}{{p[2]}}</div>{{p[3]}}</div>') == site.story


@pytest.mark.parametrize("name", ["author-box", "authors", "subscribe", "sharedaddy", "relatedposts", "photo-credit"])
def test_boilerplate_in_an_article_is_still_dropped(site, name):
    assert (
        site.read(f'<div>{{h1}}{{p[0]}}{{p[1]}}<div class="{name}">{{reply}}</div>{{p[2]}}{{p[3]}}</div>') == site.story
    )


@pytest.mark.parametrize("heading", ["Social impact", "Cookies", "Recommendations", "2. Share prices"])
@pytest.mark.parametrize(
    "section",
    [
        '<section id="{id}"><h2>{heading}</h2>{text}</section>',
        '<div class="section" id="{id}">\n<span id="old"></span><h2>{heading}<a href="#">¶</a></h2>{text}</div>\n',
        '<h2 id="{id}">{heading}</h2>{text}',
    ],
)
def test_an_id_that_was_made_from_a_heading_deletes_nothing(site, section, heading):
    sections = [
        section.format(id=name.lower().replace(" ", "-"), heading=name, text=paragraphs([line]))
        for name, line in zip(["Overview", heading, "Costs", "Next steps"], site.story, strict=True)
    ]
    lines = site.read("<article>{h1}{sections}</article>", sections="".join(sections))
    assert [line for line in lines if line in site.story] == site.story
    assert any(line.startswith(heading) for line in lines)


@pytest.mark.parametrize(
    "section",
    [
        '<section id="credit-terms"><h2>The loan</h2>',
        '<section class="social-impact"><h3>Social impact</h3>',
        '<section id="share-prices" class="wide"><h2>Share prices</h2>',
    ],
)
def test_a_section_whose_name_is_its_subject_is_kept(site, section):
    layout = '<article>{h1}<section id="s1"><h2>One</h2>{p[0]}{p[1]}</section>' + section + "{p[2]}{p[3]}</section>"
    assert [line for line in site.read(layout) if line in site.story] == site.story


@pytest.mark.parametrize("name", ["Comments", "Related posts", "About the author"])
def test_boilerplate_that_is_named_after_its_heading_is_dropped(site, name):
    box = f'<section id="{name.lower().replace(" ", "-")}"><h2>{name}</h2>{{reply}}</section>'
    assert site.read(f"<article>{{h1}}{{story}}{box}</article>") == site.story


@pytest.mark.parametrize(
    "post",
    [
        '<div class="comment"><a href="/u">ann</a><div class="comment-body">{text}</div></div>',
        '<li class="comment depth-{n}"><div class="comment-author">ann wrote</div>{text}</li>',
        '<article id="comment-{n}"><header>ann wrote</header>{text}</article>',
        '<div class="reply"><p><a href="/u">A member with a long name</a></p>{text}</div>',
        '<table><tr><td><a href="/u">A member with a long name</a><td><div class="message">{text}</div></table>',
    ],
)
@pytest.mark.parametrize(
    "layout",
    ["{h1}<div>{posts}</div>", '{h1}<p>4 posts</p><div id="comments">{posts}</div>', "<div>{posts}</div>"],
)
@pytest.mark.parametrize("longest", [1, 12])
def test_a_thread_keeps_every_post(site, layout, post, longest):
    texts = [[line] * (longest if n == 1 else 1) for n, line in enumerate(site.story)]
    posts = "".join(post.format(n=n, text=paragraphs(text)) for n, text in enumerate(texts))
    assert [line for line in site.read(layout, posts=posts) if line != "4 posts"] == list(chain(*texts))


def test_a_hidden_agreement_does_not_replace_a_news_flash(site):
    flash = site.story[0][: len(site.story[0]) * 2 // 3]
    assert site.read("<div>{h1}<p>{flash}</p></div><div hidden>{agreement}</div>", flash=flash) == [flash]


def test_a_thread_keeps_nested_replies(site):
    layout = '{h1}<div class="comment">{p[0]}<div class="comment">{p[1]}<div class="comment">{p[2]}{p[3]}'
    assert site.read(layout) == site.story


@pytest.mark.parametrize("length", [1, 4])
@pytest.mark.parametrize("reply_length", [1, 30])
def test_the_replies_to_an_article_are_not_a_thread(site, length, reply_length):
    replies = f'<div class="comment">{paragraphs([site.reply] * reply_length)}</div>' * 10
    layout = '<article>{h1}{text}</article><div id="comments">{replies}</div>'
    assert site.read(layout, text=paragraphs(site.story[:length]), replies=replies) == site.story[:length]


@pytest.mark.parametrize(
    "layout",
    [
        "<aside>{h1}{story}</aside>",
        "{h1}<aside>{story}</aside>",
        "{h1}<noscript>{story}</noscript>",
        "{h1}<NOSCRIPT>{p[0]}{p[1]}</NOSCRIPT><noscript>{p[2]}{p[3]}</noscript>",
        "<noscript>Turn on JavaScript to see this page.</noscript><noscript><div>{h1}{story}</div></noscript>",
        '{h1}<p>Loading</p><script type="application/ld+json">{plain}</script>',
        "{h1}<script type='application/ld+json' id=data>{graph}</script>",
        '{h1}<script type="application/ld+json">{plain},</script>',
        "{h1}<div hidden>{story}</div>",
    ],
)
@pytest.mark.parametrize("beside", ["", '<div class="consent">{notice}</div>', "<div><div>{notice}</div></div>"])
def test_an_article_in_an_odd_place_is_found(site, layout, beside):
    plain = json.dumps({"@type": "NewsArticle", "articleBody": "\n\n".join(site.story)})
    graph = json.dumps({"@graph": [{"@type": "WebSite"}, {"articleBody": paragraphs(site.story)}]}, ensure_ascii=False)
    menu = "<ul>" + '<li><a href="/">Another section</a></li>' * 30 + "</ul>"
    assert site.read(f"<div>{layout}</div>{menu}{beside}{menu}", plain=plain, graph=graph) == site.story


@pytest.mark.parametrize(
    "other",
    [
        "<aside>{agreement}</aside>",
        "<noscript>{notice}</noscript>",
        "<noscript>This site needs JavaScript. {reply}{reply}</noscript>",
        '<script type="application/ld+json">{{"articleBody": "{notice}"}}</script>',
        '<script type="application/ld+json">{{"articleBody": "\\x"}}</script>',
        '<script type="application/ld+json">{{"articleBody": ["", null]}}</script>',
    ],
)
@pytest.mark.parametrize("length", [1, 4])
def test_an_article_in_plain_view_is_not_replaced(site, other, length):
    text = paragraphs(site.story[:length])
    assert site.read("<div>{h1}{text}</div>" + other, text=text) == site.story[:length]


@pytest.mark.parametrize(
    "tag",
    [
        '<script src="a.js"/>',
        "<script/>",
        '<SCRIPT SRC="a.js" />',
        '<script src="a.js"/><script>code()</script>',
        '<script src="a.js"/>code()</script>',
        "<style/>",
        "<title/>",
        '<iframe src="/a"/>',
        '<iframe src="/a" allowfullscreen/>',
        "<iframe src='/a'/><iframe src='/b'></iframe>",
        "<iframe src=a width=0/>",
        '<iframe src="/a"/>No frames</iframe>',
        '<noscript><iframe src="/a"/></noscript>',
        '<noscript><iframe src="/a"></noscript>',
        "<noscript/>",
        '<textarea rows="2"/>',
        "<select/>",
        "<button/>",
        '<video src="a"/>',
        "<canvas/>",
        "<template/>",
        '<a href="/"/>',
        "<a href=/news/>News</a>",
        '<span style="display:none"/>',
        '<div class="share"/>',
        "<svg><title/><path/></svg>",
    ],
)
def test_a_self_closed_tag_swallows_nothing(site, tag):
    assert site.read("<div>{h1}{p[0]}{tag}{p[1]}{p[2]}{p[3]}</div><script>more()</script>", tag=tag) == site.story


def test_a_whole_article_in_json_ld_replaces_its_opening(site):
    data = json.dumps({"articleBody": "\n".join(site.story * 3)})
    layout = '<div>{h1}{p[0]}{p[1]}{p[2]}</div><script type="application/ld+json">{data}</script>'
    assert site.read(layout, data=data) == site.story * 3


def test_the_parts_of_an_article_between_adverts_are_joined(site):
    menu = "<div>" + '<p><a href="/">Another story that you may like</a></p>' * 20 + "</div>"
    part = '<div class="row"><div class="text">{}</div>' + menu + "</div>"
    assert site.read("{h1}" + part.format("{p[0]}{p[1]}{p[2]}") + part.format("{p[3]}")) == site.story


def test_the_words_of_a_nested_list_of_links_stay_apart(site):
    items = '<ul><li>See<ul><li><a href="/a">timetable</a></li><li><a href="/b">maps</a></li></ul></li></ul>'
    assert "timetable maps" in site.read("<div>{p[0]}{p[1]}{items}{p[2]}{p[3]}</div>", items=items)


def test_the_lead_under_the_headline_is_kept(site):
    lead = site.story[0] + site.story[1]
    layout = "<header>{h1}<p>{lead}</p><p class='byline'>{by}</p></header><div>{story}</div>"
    assert site.read(layout, lead=lead, by=site.reply * 2) == [lead, *site.story]


def test_links_are_kept_as_items_in_the_midst_of_prose_and_not_after_it(site):
    items = '<ul><li><a href="/a">Timetable</a></li><li>Maps</li></ul>'
    expected = [*site.story[:2], "Timetable", "Maps", *site.story[2:], "Maps"]
    assert site.read("<div>{p[0]}{p[1]}{items}{p[2]}{p[3]}{items}</div>", items=items) == expected


@pytest.mark.parametrize(
    "piece",
    [
        "<script/>",
        "<noscript>a",
        "<iframe a b c",
        '<iframe src="a"/>',
        "application/ld+json",
        '<script type="application/ld+json">"articleBody":"',
        '<div class="comment">a</div>',
        '<div class="comment">a',
        '<div style="visibility:hidden"><a href="/">Link</a>',
        "<h1>word</h1>",
        "<svg><path/>",
        '<div id="social"><h2>Social</h2></div>',
        '<div><p><a href="/">A headline to click on</a></p>word</div>',
    ],
)
def test_repeated_pieces_take_linear_time(piece):
    start = time.process_time()
    extract(piece * 9_000)
    assert time.process_time() - start < 3


@pytest.mark.parametrize(
    "name",
    [
        "article-in-aside",
        "article-in-aside-with-blurb",
        "cookie-short-article",
        "dd-paragraphs",
        "form-wrapped",
        "forum-all-comments",
        "hidden-agreement",
        "jsonld-only",
        "long-comments",
        "noscript-article",
        "noscript-selfclosed-iframe",
        "react-streamed-hidden",
        "section-id-words",
        "split-sections",
        "table-layout",
        "wechat-visibility-hidden",
        "xhtml-selfclosed",
    ],
)
def test_reported_pages(name):
    for check in json.loads((CASES / "expected.json").read_text(encoding="utf-8"))[name]["checks"]:
        text = extract((CASES / name / check.get("doc", "page.html")).read_text(encoding="utf-8")).text
        assert all(word in text for word in check.get("has", []))
        assert not any(word in text for word in check.get("lacks", []))
