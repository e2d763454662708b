"""A cluster's name: its first keywords, in at most two languages."""

from cltc_spark.cluster.describe.identity import Signature
from cltc_spark.cluster.describe.keywords import Keyword

_NAME_WORDS = 3


def name_parts(keywords: dict[str, list[Keyword]], signature: Signature, reader: str | None) -> dict[str, str]:
    """By language. Of more than two, the reader's is named, and the other one with most documents in the cluster."""
    languages = [language for language, words in keywords.items() if words]
    if len(keywords) > 2:
        languages.sort(key=lambda language: (language != reader, -signature[language]["documents"]))
        languages = languages[:1] + [language for language in languages[1:2] if signature[language]["documents"]]
    return {code: ", ".join(str(keyword["word"]) for keyword in keywords[code][:_NAME_WORDS]) for code in languages}
