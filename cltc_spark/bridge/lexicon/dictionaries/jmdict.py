"""JMdict's XML: `<entry>` elements with kanji (`<keb>`), readings (`<reb>`), and `<gloss>` in several languages."""

from collections.abc import Iterable, Iterator

from cltc_spark.bridge.lexicon.dictionaries.articles import Article, entries_of
from cltc_spark.bridge.lexicon.dictionaries.freedict_languages import iso_code
from cltc_spark.bridge.lexicon.dictionaries.japanese import japanese_headwords
from cltc_spark.bridge.lexicon.dictionaries.xml_entries import elements
from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.errors import UserError
from cltc_spark.phrases import joined

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def parse_jmdict(name: str, pieces: Iterable[bytes], named: tuple[str, str] | None) -> Entries:
    """The English glosses, or those of the language that `named` pairs with Japanese."""
    if named and "ja" not in named:
        raise UserError(f"{name} is JMdict, whose headwords are Japanese: name ja and one other, as in ja,de:{name}")
    [wanted] = set(named or ("en",)) - {"ja"}
    codes: dict[str, str] = {}

    def articles() -> Iterator[Article]:
        for entry in elements(pieces, ("entry",)):
            senses = []
            for sense in entry.findall("sense"):
                glosses = sense.findall("gloss")
                language = glosses[0].get(_LANGUAGE, "eng") if glosses else "eng"  # a sense has only one
                if language not in codes:
                    codes[language] = iso_code(language)
                if codes[language] == wanted:
                    senses.append([gloss.text or "" for gloss in glosses if gloss.get("g_type") not in ("expl", "lit")])
            spellings = [form.text or "" for tag in ("keb", "reb") for form in entry.iter(tag)]
            notes = " ".join(note.text or "" for note in entry.iter("misc"))
            is_common = any(True for tag in ("ke_pri", "re_pri") for _ in entry.iter(tag))
            yield Article(japanese_headwords(spellings, notes, is_common=is_common), senses)

    entries = entries_of(articles(), ("ja", wanted))
    if codes and wanted not in codes.values():
        found = sorted(codes.values())
        raise UserError(f"{name} has no glosses in {wanted}: name {joined(found, 'or')}, as in ja,{found[0]}:{name}")
    return entries
