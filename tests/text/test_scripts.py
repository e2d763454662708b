import unicodedata

import regex

from cltc_spark.text.language import detect
from cltc_spark.text.scripts import has_han


def test_han_is_the_unicode_script():
    assigned = "".join(filter(lambda character: unicodedata.category(character) != "Cn", map(chr, range(0x40000))))
    differing = set(filter(has_han, assigned)) ^ set(regex.findall(r"\p{Han}", assigned))
    assert all("\U00016fe0" <= character <= "\U00016fff" for character in differing)  # marks of ancient texts


def test_the_numeral_zero_does_not_make_a_text_japanese():
    assert detect(["二〇〇八年北京"]) == ["zh"]
