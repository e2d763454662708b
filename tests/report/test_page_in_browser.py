"""Every job's report on hostile input, as Chromium builds it."""

import pytest
from corpora import documents, write_lines

from cltc_spark.cli import main

SCRIPT = "<!--</script><script>top.ran=1</script>"
TITLE = f'新闻"></title></svg>{SCRIPT}{{{{7*7}}}}'
LABEL = '"><img src=x onerror=top.ran=1>'
WEB_URL = 'https://news.invalid/"onfocus="top.ran=1"autofocus="'
URLS = [WEB_URL, "javascript:top.ran=1", "data:text/html,<b>x", f"ftp://news.invalid/{SCRIPT}"]
INSPECTOR = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  return {
    ran: Boolean(window.ran),
    foreign: all("img, iframe, object, embed, link, form, [src], [style], [autofocus]").length,
    scripts: all("script").length,
    handlers: all("*").flatMap((node) => node.getAttributeNames()).filter((name) => name.startsWith("on")),
    links: all("[href]:not([download])").map((node) => node.getAttribute("href"))
      .filter((to) => !document.getElementById(to.slice(1))),
    tooltips: all("#map path").filter((mark) => mark.getBBox().width).map((mark) => mark.firstChild.textContent),
    text: document.body.innerText,
    styled: getComputedStyle(document.body).maxWidth != "none",
    overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
  };
}"""


@pytest.fixture(scope="module")
def reports(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")

    def hostile(language):
        records = [
            {"id": row["id"] + SCRIPT, "text": row["text"] + " zorbo", "label": row["label"] + LABEL}
            | {"title": TITLE, "url": URLS[number % len(URLS)], "lang": language}
            for number, row in enumerate(documents(language, each=4))
        ]
        return write_lines(folder / f"{language}.jsonl", [*records, records[0]])

    english, chinese = hostile("en"), hostile("zh")
    both = ["--input", english, "--input", chinese]
    jobs = {
        "ingest": ["ingest", *both],
        "classify": ["classify", "--labelled", english, "--input", chinese, "--gold", chinese],
        "cluster": ["cluster", *both, "--clusters", 3, "--gold", chinese],
        "predict labels": ["predict", "--model", folder / "classify/model", *both],
        "predict clusters": ["predict", "--model", folder / "cluster/model", *both],
    }
    for name, words in jobs.items():
        assert main([*map(str, words), "--output", str(folder / name), "--quiet"]) == 0
    return {name: (folder / name / "report.html").read_text(encoding="utf-8") for name in jobs}


@pytest.mark.parametrize(
    ("job", "marks", "shown"),
    [
        ("ingest", 0, ["24\ndocuments", "repeated id"]),
        ("classify", 0, [TITLE, f"sports{LABEL}", URLS[1], "Against gold labels", "12 of the 12 listed"]),
        ("cluster", 24, [TITLE, f"sports{LABEL}", "Singular values", "24 of the 24 listed"]),
        ("predict labels", 0, [TITLE, f"sports{LABEL}", "Classification with a saved model"]),
        ("predict clusters", 24, [TITLE, "Chinese keywords"]),
    ],
)
def test_hostile_text_stays_text_even_without_the_policy(reports, opened, job, marks, shown):
    tab = opened(reports[job].replace("Content-Security-Policy", "no-policy"), viewport={"width": 390, "height": 800})
    seen, has_list = tab.evaluate(INSPECTOR), job != "ingest"
    assert (seen["ran"], seen["foreign"], seen["handlers"], seen["overflows"]) == (False, 0, [], False)
    assert (seen["scripts"], set(seen["links"])) == ((2, {WEB_URL}) if has_list else (0, set()))
    assert [tooltip.rpartition(" (topic ")[0] for tooltip in seen["tooltips"]] == [TITLE] * marks
    assert [text for text in shown if text not in seen["text"]] == []


def test_the_policy_allows_the_pages_own_style_and_script_and_no_other(reports, opened):
    with_script = reports["classify"].replace("</main>", "</main><script>top.ran=1</script>")
    seen = opened(with_script).evaluate(INSPECTOR)
    assert (seen["styled"], seen["scripts"], seen["ran"], "12 of the 12" in seen["text"]) == (True, 3, False, True)
    assert opened(with_script.replace("Content-Security-Policy", "no-policy")).evaluate(INSPECTOR)["ran"]
