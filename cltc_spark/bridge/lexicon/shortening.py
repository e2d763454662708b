"""From an English definition to a short, whole phrase: "Beijing" for "Beijing, capital of China"."""

import re

_LONGEST_GLOSS = 50  # characters, to fit a table's cell; set by judgement
_FEWEST_WORDS = 3  # that are left of a phrase that is cut: "person" says nothing of "person in charge"

_EXPLANATION = re.compile(r"[,:] .*| (?:e\.g\.|i\.e\.|etc\b|[-–—] ).*")
_LEAD = re.compile(r"(?:to )?(?:an? (?!few|little|lot|bit)|the )?")
_PLACEHOLDER = re.compile(r"\b(?:sb|sth)\b")
_SPELLED_OUT = {"sb": "someone", "sth": "something"}
# A place's name, and what kind of place it is: "Jilin province in northeast China".
_KIND_OF_PLACE = "(?i:city|county|district|municipality|neighborhood|prefecture|province|town|township)"
_PLACE = re.compile(
    rf"([A-Z]\S*(?: [A-Z]\S*)*?)(?: or [A-Z]\S*)?(?: [a-z-]+){{0,2}} {_KIND_OF_PLACE}"
    r"(?: (?:in|of|on|and) .*|(?<=[a-z]{8}))"  # without a location, a short kind may be part of a name: Mexico City
)
# A phrase is whole without what these start. It is not without what follows "of", "to" or "who".
_ADJUNCT = re.compile(r" (?:by|during|for|from|in|such as|used|with) ")
_UNFINISHED = re.compile(r"\b(?:that|when|where|which|who|whose|is|are)\b|(?:ed|\b(?:and|or|of|to|as|up|be|not))$")
# What is left where a dictionary referred to another entry, and its notes on grammar and usage.
_LOOSE_ENDS = (" and", " or", " a", " an", " the")
_NOTE_STARTS = ("and ", "or ", "used as ", "used after ", "used before ", "used in ", "used to ", "short for ")
_NOTE = re.compile(
    r"abbr\b|classifier |measure word |variant of|surname [A-Z]|transliterations|radical (?:in|no)|as suffix"
    r"|(?:suf|pre)fix (?:for|to|\w+ing|used)|particle (?:for|\w+ing|used)|(?:modal|structural|final|question) particle"
)


def short_phrase(definition: str) -> str:
    """Empty if the definition is only a note, or has no short part that can stand alone."""
    if (word := definition.removeprefix("to ")).isalpha():  # half of all definitions
        return word
    phrase = _EXPLANATION.sub("", definition).replace('"', "").strip(" ,:.")
    if not phrase[:1].isalnum() or phrase.endswith(_LOOSE_ENDS):
        return ""
    if phrase[0].islower() and definition.endswith((" and", " or")):  # a list of other entries, and no name
        return ""
    if phrase.startswith(_NOTE_STARTS) or _NOTE.search(phrase):
        return ""
    if place := phrase[:1].isupper() and _PLACE.fullmatch(phrase):
        return place[1]
    phrase = _LEAD.sub("", phrase, count=1).replace(" and to ", " and ")
    phrase = _PLACEHOLDER.sub(lambda found: _SPELLED_OUT[found[0]], phrase)
    if len(phrase) <= _LONGEST_GLOSS:
        return phrase
    heads = (phrase[: found.start()] for found in _ADJUNCT.finditer(phrase) if found.start() <= _LONGEST_GLOSS)
    return max(filter(_stands_alone, heads), key=len, default="")


def _stands_alone(head: str) -> bool:
    words = head.split()
    return all(word[0].isupper() for word in words) or (len(words) >= _FEWEST_WORDS and not _UNFINISHED.search(head))
