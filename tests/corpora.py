"""Seeded corpora of three topics, and ways to write inputs and read results."""

import csv
import json
import random
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq

import cltc_spark

SAMPLE = Path(cltc_spark.__file__).parent / "sample"
TOPICS = {
    "en": {
        "business": "bank market stock profit investor company economy price loan trade interest currency",
        "health": "doctor hospital patient disease medicine nurse surgery vaccine virus symptom treatment blood",
        "sports": "football team coach match champion athlete stadium referee league basketball player victory",
    },
    "zh": {
        "business": "银行 市场 股票 利润 投资者 公司 经济 价格 贷款 贸易 利息 货币",
        "health": "医生 医院 病人 疾病 药物 护士 手术 疫苗 病毒 症状 治疗 血液",
        "sports": "足球 球队 教练 比赛 冠军 运动员 体育场 裁判 联赛 篮球 球员 胜利",
    },
}
WORDS = TOPICS | {
    "de": {
        "business": "Sparkasse Markt Aktie Gewinn Anleger Firma Wirtschaft Preis Darlehen Handel Zins Währung",
        "health": "Arzt Klinik Kranker Krankheit Arznei Pfleger Eingriff Impfstoff Erreger Anzeichen Behandlung Blut",
        "sports": "Fußball Mannschaft Trainer Partie Meister Sportler Stadion Schiri Liga Korbball Spieler Sieg",
    },
    "es": {
        "business": "banco mercado acción ganancia inversor empresa economía precio préstamo comercio interés moneda",
        "health": "médico clínica paciente dolencia fármaco enfermera cirugía vacuna germen síntoma tratamiento sangre",
        "sports": "fútbol equipo entrenador partido campeón atleta estadio árbitro torneo baloncesto jugador victoria",
    },
}
EVERYDAY = {"en": "city people morning news week report", "zh": "城市 人民 早晨 新闻 星期 报告"}


def documents(language, each=10, seed=0, topics=("business", "health", "sports")):
    """Records with `id`, `text` and `label`: `each` for every topic."""
    rng, joint = random.Random(f"{language}{seed}"), "，" if language == "zh" else " and the "
    records = []
    for number in range(each * len(topics)):
        label = topics[number % len(topics)]
        words = rng.choices(TOPICS[language][label].split(), k=14) + rng.choices(EVERYDAY[language].split(), k=6)
        records.append({"id": f"{language}-{seed}-{number}", "text": joint.join(words), "label": label})
    return records


def texts(language, each):
    """As `documents`, in any language of WORDS."""
    if language in TOPICS:
        return documents(language, each)
    rng = random.Random(language)
    return [
        {"id": f"{language}-{label}-{n}", "text": " ".join(rng.choices(words.split(), k=14)), "label": label}
        | {"lang": language}
        for n in range(each)
        for label, words in WORDS[language].items()
    ]


def labels_of(records):
    return {record["id"]: record["label"] for record in records}


def write_lines(path, records, without=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    kept = ({key: value for key, value in record.items() if key not in without} for record in records)
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in kept), encoding="utf-8")
    return path


def rows(table):
    return pq.read_table(table).to_pylist()


def column(table, name):
    """One column of a result table, by id."""
    return {row["id"]: row[name] for row in rows(table)}


def record_of(output):
    return json.loads((output / "run.json").read_text(encoding="utf-8"))


def capture(url, text, day=1, status=200):
    """One WARC response record."""
    body = f"HTTP/1.1 {status} X\r\nContent-Type: text/html\r\n\r\n<html><body><p>{text}</p></body></html>".encode()
    head = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2024-01-{day:02}T00:00:00Z\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body + b"\r\n\r\n"


def write_table(path, lines):
    """A CSV file or a workbook, by its name."""
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for line in lines:
            workbook.active.append(line)
        workbook.save(path)
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(lines)
    return path


def review_of(output):
    with (output / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
