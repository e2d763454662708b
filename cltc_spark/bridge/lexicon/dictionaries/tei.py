"""FreeDict's TEI: `<entry>` elements with a `<form><orth>`, and a `<cit type="trans"><quote>` in each `<sense>`."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from cltc_spark.bridge.lexicon.dictionaries.articles import Article, entries_of
from cltc_spark.bridge.lexicon.dictionaries.freedict_languages import freedict_languages
from cltc_spark.bridge.lexicon.dictionaries.japanese import japanese_headwords
from cltc_spark.bridge.lexicon.dictionaries.xml_entries import elements
from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.errors import UserError

_HEADER, _TITLE, _ENTRY, _FORM, _ORTH, _USAGE, _HOMOGRAPH, _SENSE, _CITATION, _QUOTE, _DEFINITION = (
    f"{{http://www.tei-c.org/ns/1.0}}{tag}"
    for tag in ("teiHeader", "title", "entry", "form", "orth", "usg", "hom", "sense", "cit", "quote", "def")
)


def parse_tei(name: str, pieces: Iterable[bytes], named: tuple[str, str] | None) -> Entries:
    found = elements(pieces, (_HEADER, _ENTRY))
    header = next(found, None)
    if header is None or header.tag != _HEADER:
        raise UserError(f"{name} has no header of TEI P5: give FreeDict's .tei or .src.tar.xz as it is downloaded")
    languages = freedict_languages(name, header.findtext(f".//{_TITLE}", ""), named)
    entries = entries_of(_articles(found, languages[0]), languages)
    if not entries.words:
        raise UserError(f"{name} has no translations, and files that it includes are not read: give its .dictd.tar.xz")
    return entries


def _articles(entries: Iterable[Element], language: str) -> Iterator[Article]:
    """A `<def>` is the translation in a dictionary without any `<cit>`. In the others it explains the headword."""
    defined: list[Article] | None = []
    for entry in entries:
        senses = list(_senses(entry))
        translations = [_translations(sense) for sense in senses]
        if any(translations):
            defined = None
            yield Article(_headwords(entry, language), translations)
        elif defined is not None:
            definitions = [[_own_text(one) for one in sense.findall(_DEFINITION)] for sense in senses]
            defined.append(Article(_headwords(entry, language), definitions))
    yield from defined or ()


def _headwords(entry: Element, language: str) -> dict[str, float]:
    forms = entry.findall(_FORM)
    spellings = [_own_text(orth) for form in forms for orth in form.findall(_ORTH)]
    if language != "ja":
        return dict.fromkeys(spellings, 1)
    is_common = any(usage.get("type", "").endswith("pri") for form in forms for usage in form.findall(_USAGE))
    return japanese_headwords(spellings, "".join(entry.itertext()), is_common=is_common)


def _senses(parent: Element) -> Iterator[Element]:
    """At any depth, but not those of the idioms that an entry lists."""
    for child in parent:
        if child.tag in (_SENSE, _HOMOGRAPH) and child.find(f"{_FORM}/{_ORTH}") is None:
            yield child
            yield from _senses(child)


def _translations(sense: Element) -> list[str]:
    citations = (one for one in sense.findall(_CITATION) if one.get("type") in ("trans", "translation"))
    return [_own_text(quote) for citation in citations for quote in citation.findall(_QUOTE)]


def _own_text(element: Element) -> str:
    """Without that of its children, which are notes."""
    return "".join([element.text or "", *(child.tail or "" for child in element)])
