"""Every job's report on hostile input, as headless Chromium builds it."""

import html
import json
import os
import shutil
import subprocess

import pytest
from corpora import documents, write_lines
from selectolax.lexbor import LexborHTMLParser

from cltc_spark.cli import main

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="there is no Chromium on PATH")

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
SCRIPT = "<script>top.ran=1</script>"
TITLE = f'新闻"></title></svg>{SCRIPT}{{{{7*7}}}}'
LABEL = '"><img src=x onerror=top.ran=1>'
WEB_URL = 'https://news.invalid/"onfocus="top.ran=1"autofocus="'
URLS = [WEB_URL, "javascript:top.ran=1", "data:text/html,<b>x", f"ftp://news.invalid/{SCRIPT}"]
# The report may run no script, so it is framed in a page that inspects it.
INSPECTOR = """<!doctype html><meta charset="utf-8"><iframe width="1200" srcdoc="%s"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
  document.querySelector("pre").textContent = JSON.stringify({
    ran: Boolean(window.ran),
    foreign: all("script, img, iframe, object, embed, link, form, [src], [style], [autofocus]").length,
    handlers: all("*").flatMap((node) => node.getAttributeNames()).filter((name) => name.startsWith("on")),
    links: all("[href]").map((node) => node.getAttribute("href")).filter((to) => !page.getElementById(to.slice(1))),
    tooltips: all("#map path").filter((mark) => mark.getBBox().width).map((mark) => mark.firstChild.textContent),
    text: page.body.innerText,
    styled: getComputedStyle(page.body).maxWidth != "none",
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  });
};
</script>"""


def inspected(report, folder):
    frame = folder / "frame.html"
    frame.write_text(INSPECTOR % html.escape(report), encoding="utf-8")
    command = [BROWSER, *FLAGS, f"--user-data-dir={folder / 'profile'}", "--dump-dom", frame.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    return json.loads(LexborHTMLParser(dom).css_first("pre").text())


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
    ("job", "links", "marks", "shown"),
    [
        ("ingest", set(), 0, ["24\ndocuments", "repeated id"]),
        (
            "classify",
            {WEB_URL, "glossary.csv", "review.csv"},
            0,
            [TITLE, f"sports{LABEL}", URLS[1], "Against gold labels"],
        ),
        ("cluster", {WEB_URL, "glossary.csv"}, 24, [TITLE, f"sports{LABEL}", "Singular values"]),
        ("predict labels", {WEB_URL}, 0, [TITLE, f"sports{LABEL}", "Classification with a saved model"]),
        ("predict clusters", {WEB_URL}, 24, [TITLE, "Chinese keywords"]),
    ],
)
def test_hostile_text_stays_text_even_without_the_policy(reports, tmp_path, job, links, marks, shown):
    seen = inspected(reports[job].replace("Content-Security-Policy", "no-policy"), tmp_path)
    assert (seen["ran"], seen["foreign"], seen["handlers"], seen["overflows"]) == (False, 0, [], False)
    assert set(seen["links"]) == links
    assert [tooltip.rpartition(" (topic ")[0] for tooltip in seen["tooltips"]] == [TITLE] * marks
    assert [text for text in shown if text not in seen["text"]] == []


def test_the_policy_allows_the_pages_style_and_no_script(reports, tmp_path):
    with_script = reports["classify"].replace("</main>", f"</main>{SCRIPT}")
    seen = inspected(with_script, tmp_path)
    assert (seen["styled"], seen["foreign"], seen["ran"]) == (True, 1, False)
    assert inspected(with_script.replace("Content-Security-Policy", "no-policy"), tmp_path)["ran"]
