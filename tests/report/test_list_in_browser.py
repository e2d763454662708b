"""The list of documents, as a reader uses it in Chromium."""

import csv
import io
from collections import Counter
from datetime import datetime, timedelta
from unittest.mock import ANY

import pytest
from corpora import column, documents, record_of, write_lines
from pages import document, page

from cltc_spark.report.metrics import classification_metrics

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
LOWEST_CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const behind = (node) => {
    const [r, g, b, alpha = 1] = channels(getComputedStyle(node).backgroundColor);
    return alpha === 1 ? [r, g, b] : behind(node.parentElement).map((c, n) => c * (1 - alpha) + [r, g, b][n] * alpha);
  };
  const linear = (c) => (c / 255 <= 0.04045 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  const nodes = [...document.querySelectorAll("body :not(svg *)")].filter((n) => n.checkVisibility() && hasText(n));
  const ratios = nodes.map((node) => light(channels(getComputedStyle(node).color)) / light(behind(node)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def report(classes, count):
    """Document n has the confidence n/count, and is dated n hours on. Every tenth has the wrong label."""
    names = [f"class_with_a_long_name_{number}" for number in range(classes)]
    rows = []
    for n in range(count):
        label, following = names[n % classes], names[(n + 1) % classes]
        fields = {"runner_up": following, "gold": following if n % 10 == 0 else label, "lang": "zh" if n % 4 else "en"}
        fields |= {"date": datetime(2030, 1, 1) + timedelta(hours=n), "subject": 0 if n < 3 else None}
        rows.append(document(f"d{n}", label, n / count, excerpt="北京 Café" if n == 7 else "", **fields))
    scores = classification_metrics(Counter((row["gold"], row["answer"]) for row in rows))
    subjects = [{"name": "film", "keywords": {}, "documents": 3, "languages": {}}]
    fields = {"expected_accuracy": 0.5, "to_review": 5, "other_label": names[0], "other_subjects": subjects}
    missing = [{"word": "网红", "lang": "zh", "documents": 2}]
    return page(rows, evaluation=scores, lexicon={"coverage": {"zh": 0.5}, "missing_words": missing}, **fields)


@pytest.fixture(scope="module")
def small():
    return report(classes=3, count=200)


@pytest.fixture(scope="module")
def large():
    return report(classes=200, count=3000)


def shown(tab):
    return [int(source.split()[0][1:]) for source in tab.locator("#list .source").all_text_contents()]


def matches(tab):
    return int(tab.inner_text("#matches").split()[0].replace(",", ""))


def downloaded(tab, press):
    with tab.expect_download() as download:
        press()
    return download.value.path().read_bytes()


def saved_rows(tab, press):
    return list(csv.reader(io.StringIO(downloaded(tab, press).decode("utf-8-sig"))))


def test_searching_filtering_and_sorting(opened, small):
    tab = opened(small)
    assert (matches(tab), shown(tab)[:3]) == (200, [0, 1, 2])
    assert tab.inner_text("#list > li").split("\n\n")[1:3] == [
        "class_with_a_long_name_0 · runner-up: class_with_a_long_name_1 mistake: the gold label is "
        "class_with_a_long_name_1",
        "title d0",
    ]
    for text in ("BEIJING cafe", "北京", "ｃａｆé"):
        tab.fill("[name=text]", text)
        assert shown(tab) == [7]
    tab.click("#clear")
    tab.select_option("[name=lang]", "en")
    tab.select_option("[name=group]", label="class_with_a_long_name_1")
    tab.select_option("[name=sort]", "newest")
    tab.fill("[name=low]", "20")
    tab.fill("[name=high]", "50")
    assert shown(tab) == [100, 88, 76, 64, 52, 40]
    tab.fill("[name=from]", "2030-01-03")
    tab.fill("[name=to]", "2030-01-04")
    assert shown(tab) == [88, 76, 64, 52]
    tab.click("#clear")
    tab.click("#more")
    assert shown(tab) == list(range(199, 149, -1))


def test_the_charts_lead_to_their_documents(opened, small):
    tab = opened(small)
    for selector, expected in {
        ".columns a >> nth=1": range(20, 40),
        ".confusion .mismatch a >> nth=0": range(20, 200, 30),
        "text=list the mistakes": range(0, 200, 10),
        ".shares td a >> nth=1": range(0, 200, 12),
        "#stack rect >> nth=3": range(24, 48, 3),
        ".subject a": range(3),
        "#steps >> text=teach most": range(5),
    }.items():
        tab.click(selector)
        assert sorted(shown(tab)) == list(expected), selector
        assert 0 < tab.locator("#list > li").first.bounding_box()["y"] < tab.viewport_size["height"]


def test_a_mark_on_the_map_leads_to_its_document(opened):
    tab = opened(page([document(f"d{n}", n % 2, n / 4, runner_up=1 - n % 2) for n in range(4)]))
    tab.locator("#map path", has_text="title d2").click()
    assert shown(tab) == [2] and "runner-up: 1 · market" in tab.inner_text("#list")


def test_a_tap_beside_a_mark_leads_to_its_document_and_one_far_from_any_does_nothing(opened):
    html = page([document(f"d{n}", n % 2, n / 4) for n in range(4)])
    tab = opened(html, viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True)
    mark = tab.locator("#map path", has_text="title d2")
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    tab.touchscreen.tap(box["x"] - 150, box["y"])
    assert len(shown(tab)) == 4
    tab.touchscreen.tap(box["x"] - 15, box["y"])
    assert shown(tab) == [2]


def test_correcting_by_keyboard_alone(opened, small):
    tab = opened(small)

    def tab_to(selector):
        for _ in range(150):
            tab.keyboard.press("Tab")
            if tab.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#steps a[data-filter*=review]")
    tab.keyboard.press("Enter")
    tab_to("#how-to-correct summary")
    tab.keyboard.press("Enter")
    tab_to("#new-label")
    tab.keyboard.type('=new, "odd" 类\n')
    tab_to(".correct button")
    tab.keyboard.press("Space")
    tab_to("li + li .correct select")
    tab.keyboard.press("End")
    tab_to("#save")
    assert saved_rows(tab, lambda: tab.keyboard.press("Enter")) == [
        ["id", "correct_label"],
        ["d0", "class_with_a_long_name_0"],
        ["d1", '\'=new, "odd" 类'],
    ]


def test_corrections_outlive_a_reload_and_a_second_tab_and_can_be_undone(opened, small):
    tab = opened(small)
    tab.on("dialog", lambda dialog: dialog.accept())
    for place in (0, 1, 2, 1):
        tab.locator(".correct button").nth(place).click()
    other = tab.context.new_page()
    other.goto(tab.url)
    other.locator(".correct button").nth(4).click()
    tab.reload()
    tab.select_option("[name=only]", "corrected")
    assert (shown(tab), tab.inner_text("#corrected")) == ([0, 2, 4], "3 labels to save")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("size", ["small", "large"])
def test_on_a_phone(opened, request, size, scheme):
    tab = opened(request.getfixturevalue(size), color_scheme=scheme, **PHONE)
    tab.locator(".shares tbody th a[href]").last.tap()
    assert matches(tab) == {"small": 66, "large": 15}[size]
    button = tab.locator(".correct button").first
    button.tap()
    assert min(button.bounding_box()["height"], tab.locator("#save").bounding_box()["height"]) >= 44
    assert len(saved_rows(tab, lambda: tab.tap("#save"))) == 2
    tab.evaluate("[...document.querySelectorAll('details')].slice(0, 6).forEach((part) => (part.open = true))")
    assert tab.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [390, 390]
    assert tab.evaluate(LOWEST_CONTRAST) >= 4.5  # WCAG's level AA
    red = tab.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red < 50) == (scheme == "dark")


def test_without_its_script_the_page_has_the_verdict_the_mistakes_and_the_glossary(opened, small):
    tab = opened(small, java_script_enabled=False)
    assert tab.is_visible("#verdict") and tab.is_visible("#no-script") and not tab.is_visible("#filters")
    assert tab.locator("#mistakes .source").all_inner_texts()[:2] == ["d190", "d180"]
    assert saved_rows(tab, lambda: tab.click("#lexicon a"))[1][:3] == ["网红", "", "zh"]


def test_the_saved_file_teaches_the_next_run_whatever_the_ids(opened, classify, tmp_path, out):
    rows = documents("zh")
    odd_ids = ["=1+1", "007", ' a,"b"\n', "https://ann:SECRET@news.example/1", "x" * 3000, None]
    for row, key in zip(rows, odd_ids, strict=False):
        row |= {"id": key, "title": "wanted"}
    crawl = write_lines(tmp_path / "crawl.jsonl", rows, without=["label"])
    gold = write_lines(tmp_path / "gold.jsonl", [row for row in rows if row["id"]])
    classify(input=crawl)
    html = (out / "report.html").read_text(encoding="utf-8")
    assert "SECRET" not in html and str(tmp_path) not in html

    tab = opened(html)
    tab.fill("[name=text]", "wanted")
    tab.click("#how-to-correct summary")
    tab.fill("#new-label", "-新类")
    tab.click("#add-label")
    for choice in tab.locator(".correct select").all():
        choice.select_option("-新类")
    (tmp_path / "saved.csv").write_bytes(downloaded(tab, lambda: tab.click("#save")))
    classify(input=crawl, reviewed=tmp_path / "saved.csv", gold=gold)

    reviewed = {key for key, is_reviewed in column(out / "predictions", "reviewed").items() if is_reviewed}
    assert reviewed == {key for key, title in column(out / "predictions", "title").items() if title == "wanted"}
    assert {column(out / "predictions", "label")[key] for key in reviewed} == {"-新类"} and len(reviewed) == 6
    assert record_of(out)["evaluation"]["accuracy"] == {
        "documents": len(rows) - 6,
        "right": ANY,
        "reviewed": 5,
    }


def test_topics_are_grouped_and_filtered_by_broad_topic_and_outliers(opened):
    rows = [document(f"d{n}", n % 3, 0.5, broad_topic=[0, 7, 0][n % 3], outlier=n == 4) for n in range(12)]
    sport, money = {"broad_topic": 0, "broad_name": "sport"}, {"broad_topic": 7, "broad_name": "<money>"}
    tab = opened(page(rows, about={0: sport | {"twins": [2]}, 1: money, 2: sport}, outliers=1))
    assert [" ".join(row.split()) for row in tab.locator(".shares .broad").all_inner_texts()] == [
        "B0 · sport 66.7% 8",
        "B7 · <money> 33.3% 4",
    ]
    assert tab.locator(".shares .coverage").all_inner_texts() == ["Twin: 2"]
    tab.locator(".shares .broad a").first.click()
    assert tab.locator("#matches").inner_text().startswith("8 of")
    tab.locator("#outliers a").click()
    assert tab.locator("#list .source").all_inner_texts() == ["d4 · zh"]
