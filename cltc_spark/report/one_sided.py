"""The topics that not every language covers, for the summary, the page and an export."""

from collections import defaultdict

from cltc_spark.output.record import RunRecord
from cltc_spark.report.display import language_name


def one_sided_topics(record: RunRecord) -> dict[str, list[int]]:
    """Topics' ids, largest first, under headings such as "Only in Chinese" and "Not in German"."""
    only, mostly, missing = (defaultdict[str, list[int]](list) for _ in range(3))
    for topic in sorted(record.topics, key=lambda topic: -topic["size"]):
        if language := topic.get("only_in"):  # a run of an earlier release has none of the keys
            only[f"Only in {language_name(language)}"].append(topic["cluster"])
        elif language := topic.get("mostly_in"):
            mostly[f"Mostly in {language_name(language)}"].append(topic["cluster"])
        else:
            for language in topic.get("missing_in", ()):
                missing[f"Not in {language_name(language)}"].append(topic["cluster"])
    return dict(sorted(only.items()) + sorted(mostly.items()) + sorted(missing.items()))
