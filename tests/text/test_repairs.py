"""Damaged, regional and scraped text has the words of clean text."""

import textwrap
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cltc_spark.ingest.segmenting import segment
from cltc_spark.readers.records import Record
from cltc_spark.text.settings import TextSettings

CHINESE = (
    "市政府周三宣布，新建的地铁线路将在明年秋天正式开通，沿线居民前往机场的时间可以缩短一半。"
    "项目资金主要来自银行贷款和企业债券，今后将用票款收入逐年偿还。交通部门表示，如果乘客数量"
    "没有达到预期，票价可能需要调整，但是老年人和学生仍然可以享受优惠。"
)
ENGLISH = "The council said that the new underground line will open next autumn and halve the journey to the airport."
REPAIRING = TextSettings()


def words(text, text_settings=REPAIRING):
    record = Record(**dict.fromkeys(Record._fields) | {"text": text})
    [block] = segment([(0, record)], text_settings, keep_text=True)
    return block.records["words"][0].as_py()


@pytest.mark.parametrize("space", [" ", "  ", "\n", "\u3000", "\xa0"])
def test_spaced_out_chinese(space):
    assert words(space.join(CHINESE)) == words(CHINESE)


@pytest.mark.parametrize("separator", ["\n", "\r\n", " \n", "\n\n", " "])
@pytest.mark.parametrize("width", [16, 19, 23, 38])
def test_wrapped_chinese(separator, width):
    assert words(separator.join(textwrap.wrap(CHINESE, width))) == words(CHINESE)


@pytest.mark.parametrize(
    ("damaged", "clean"),
    [
        ("项目资金主要来自银\n行贷款", "项目资金主要来自银行贷款"),
        ("\n".join(textwrap.wrap(" ".join(CHINESE), 30)), CHINESE),
        ("项 目 资金 来 自 银 行 贷 款， 今 后 逐 年 偿还。", "项目资金来自银行贷款，今后逐年偿还。"),
        (f"招 标 公 告\n{CHINESE}", f"招标公告\n{CHINESE}"),
        ("今 年 G D P 增 长 放 缓", "今年GDP增长放缓"),
        ("這 個 軟 體 的 網 路 功 能", "这个软件的网络功能"),
        ("⻓江沿岸的居⺠乘⻋去⻄安看⻰⾈⽐赛", "长江沿岸的居民乘车去西安看龙舟比赛"),
        ("银\ufa08的\uf9dd率和\uf90a融", "银行的利率和金融"),
        ("他用滑鼠點開程式，把資料庫備份到硬碟", "他用鼠标点开程序，把数据库备份到硬盘"),
        ("義大利的計程車也用人工智慧和雷射", "意大利的出租车也用人工智能和激光"),
        ("她穿著雨衣，看著著名的畫", "她穿着雨衣，看着著名的画"),
        ("衞生署在櫃枱發放化粧品", "卫生署在柜台发放化妆品"),
        ('<div class="a"><p>银<b>行</b>贷款</p><p>利率<br>下调</div>', "银行贷款，利率，下调"),
        (f"<script>var tracker = 1 < 2;</script><style>p {{color: red}}</style><!-- advert -->{ENGLISH}", ENGLISH),
        (f"&lt;p class=&quot;lead&quot;&gt;{ENGLISH}&lt;/p&gt;", ENGLISH),
        (f'{ENGLISH} <img alt="ferry" src="/upl', ENGLISH),
        (f"<P><FONT color=red size=2>{ENGLISH}<o:p></o:p>", ENGLISH),
        (
            f"{ENGLISH} https://example.com/news?id=1&from=feed WWW.EXAMPLE.ORG (t.co/abc) desk@mail.example.org.",
            ENGLISH,
        ),
        ("详情见http://example.cn/loans.html银行贷款，或写信给help@example.cn咨询", "详情见，银行贷款，或写信给，咨询"),
    ],
)
def test_the_same_words_as_from_clean_text(damaged, clean):
    assert words(damaged) == words(clean)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("北京 大学 生活 美国 会议", ["北京", "大学", "生活", "美国", "会议"]),
        ("客队终于追平比分 手球引发争议", ["比分", "手球"]),
        ("北 京  大 学  食 堂", ["北京", "大学"]),
        ("我们 说 好 了 明天 一起 去 银行 办理 贷款 手续", ["银行", "贷款"]),
        ("法院依照程序，執行判決，核心文件和資料已經公開", ["程序", "执行", "核心", "文件", "资料"]),
        ("這項指標體現了古人的智慧，行程也已確定", ["指标", "智慧", "行程"]),
        ("記者現場連線，說選舉還有變數", ["连线", "变数"]),
        ("章魚是軟體動物，布林肯沒見過", ["软体动物", "林肯"]),
        ("这家工厂生产软体沙发，创始人是張先生，产品远销海外多个国家和地区", ["软体"]),
        ("這個問題為什么沒有解決", ["解决"]),
        ("if price < cost and profit > loss", ["price", "cost", "profit", "loss"]),
        ("if price<cost and profit>loss", ["price", "cost", "profit", "loss"]),
        ("a List<String> from <stdio.h>, and the <script> element runs code", ["string", "stdio", "script", "code"]),
        ("Amazon.com hires Node.js/React developers @home", ["amazon", "node", "react", "home"]),
    ],
)
def test_what_needs_no_repair_stays(text, kept):
    assert set(kept) <= set(words(text))


def test_the_chinese_in_an_english_document_is_cut_into_words():
    assert words(f"{ENGLISH}\n股票和債券的利率") == words(ENGLISH) + words("股票和债券的利率")


def test_a_users_term_keeps_its_regional_spelling():
    assert "滑鼠" in words("這個滑鼠壞了", TextSettings(terms=("滑鼠",)))


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("這個軟體很貴", "软体"),
        ("银 行 贷 款", "银"),
        (f"{ENGLISH} http://example.com", "http"),
        (f"{ENGLISH} 股票", "股"),
    ],
)
def test_a_model_from_before_the_repairs_finds_its_own_terms(text, term):
    assert term in words(text, TextSettings.from_json({"languages": ["en", "zh"]}))
    assert term not in words(text)


PIECES = st.sampled_from(
    ["银", "行", "軟體", "贷款利率下调了", " ", "\n", "\r", "\u3000", "，", "a", "<p>", "<", "@", "://", "𠀀"]
)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(PIECES, max_size=40).map("".join))
def test_no_chinese_character_is_lost(text):
    found = words(f"中{text}", TextSettings(chinese_stop_words=False))
    assert "".join(word for word in found if word != "银行贷款").count("行") == text.count("行")  # its halves count too


@pytest.mark.parametrize(
    "piece", ["<script>", "<!--", "<a b=", '<a b="', "a.", "a@", "a.com/", "银 ", "A ", "[1] ", "```a"]
)
def test_time_grows_with_the_length_and_no_faster(piece):
    words("軟體")
    start = time.process_time()
    words("银" + piece * 50_000)
    assert time.process_time() - start < 3
