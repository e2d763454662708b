"""Each group's share of all documents, and of each language's own, so that languages of any size can be compared."""

from collections.abc import Sequence
from typing import NamedTuple

from cltc_spark.output.stats import RunStats
from cltc_spark.report.charts import bar_width
from cltc_spark.report.groups import MOST_LANGUAGES, Group, broad_groups

_MOST_GROUPS = 200
FEWEST_DOCUMENTS = 10  # in a language with fewer, one document moves a share by over ten points


class Share(NamedTuple):
    language: str | None  # None for all documents
    documents: int
    share: float
    width: str  # of its bar, as a percentage of the largest share in the table


class Section(NamedTuple):
    broad_topic: int | None  # None if the groups have no broader ones
    total: list[Share]  # without bars
    rows: list[tuple[Group, list[Share]]]


class Shares(NamedTuple):
    languages: dict[str, int]  # those that have a column, with their documents
    sections: list[Section]
    unlisted: Sequence[Group]
    left_out: list[str]  # the languages without a column


def shares(stats: RunStats, groups: Sequence[Group]) -> Shares:
    sizes = dict(stats.by_language().most_common())
    languages = {code: size for code, size in list(sizes.items())[:MOST_LANGUAGES] if size >= FEWEST_DOCUMENTS}
    if len(languages) < 2:
        languages = {}
    totals: dict[str | None, int] = {None: stats.documents, **languages}  # type: ignore[dict-item]
    counts = [{code: group.languages.get(code, 0) if code else group.size for code in totals} for group in groups]
    largest = max(count / totals[code] for row in counts[:_MOST_GROUPS] for code, count in row.items())

    def cells(members: Sequence[Group]) -> list[Share]:
        sums = {code: sum(counts[group.rank][code] for group in members) for code in totals}
        return [Share(code, n, n / totals[code], bar_width(n / totals[code], largest)) for code, n in sums.items()]

    sections = [
        Section(broad, cells(members), [(group, cells([group])) for group in members if group.rank < _MOST_GROUPS])
        for broad, members in broad_groups(groups).items() or [(None, groups)]
        if members[0].rank < _MOST_GROUPS
    ]
    left_out = [code for code in sizes if code not in languages] if languages else []
    return Shares(languages, sections, groups[_MOST_GROUPS:], left_out)
