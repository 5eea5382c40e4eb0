"""The paper's normalisation: clean the text, and give each known term one spelling."""

import csv
import re
import unicodedata
from functools import lru_cache

from address_er.text.vocabulary import DATA


def data_rows(name: str) -> list[dict[str, str]]:
    """The rows of one of this package's tab-separated files."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", restval=""))


def spellings(name: str, others: str) -> list[str]:
    """Every way to write a data file's entry, in upper case."""
    return [name.upper(), *filter(None, others.split(","))]


# Each spelling's group and term, such as RD: ("Street", "Road").
TERMS = {
    spelling: (row["group"], row["term"])
    for row in data_rows("normalise_terms.tsv")
    for spelling in spellings(row["term"], row["other_spellings"])
}

SPELLED_ORDINALS = {
    word: str(number)
    for number, word in enumerate(
        re.findall(r"\w+", "FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH NINTH TENTH"), 1
    )
}
ORDINAL = re.compile(r"(\d+)(?:ST|ND|RD|TH)")
# British or Canadian.
LETTERED_POSTCODE = re.compile(r"([A-Z]{1,2}\d[A-Z\d]?) ?(\d[A-Z][A-Z\d])")

# Enough for the words that recur in a table, in a few megabytes.
WORDS_REMEMBERED = 2**16

_PHRASES = "|".join(spelling for spelling in TERMS if not spelling.isalnum() and spelling != "#")
_WORD = re.compile(
    rf"(?:{_PHRASES}|[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z][A-Z\d])\b"
    r"|\d+ [13]/[24]\b|\d+[A-Z]?(?:[-/]\d+[A-Z]?)+\b|[A-Z\d]+|[,#]"
)
_DELIMITERS = bytes.maketrans(b";\n\r\t", b",,, ")
_SPACED_RANGE = re.compile(r"(?<=\d) ?- ?(?=\d)")
# ST is Saint where no street name comes before it.
_SAINT = re.compile(r"((?:^|,) ?(?:\d[\d-]*[A-Z]? )?)ST(?= [A-Z]{3})")


def words(address: str) -> list[str]:
    """The address as upper-case ASCII words, with a "," for each run of delimiters."""
    plain = unicodedata.normalize("NFKD", address.upper()).replace("\N{EN DASH}", "-")
    text = plain.encode("ascii", "ignore").translate(_DELIMITERS, b"'").decode()
    # A full stop ends an abbreviation (W.Main) or sits inside one (P.O., N.W.).
    if "." in text:
        text = re.sub(r"\b([A-Z])\.(?=[A-Z]\b)", r"\1", text).replace(".", " ")
    text = " ".join(text.split())
    if "-" in text:
        text = _SPACED_RANGE.sub("-", text)
    if "ST " in text:
        text = _SAINT.sub(r"\1SAINT", text)
    return _WORD.findall(text)


@lru_cache(WORDS_REMEMBERED)
def normal_word(word: str) -> str:
    """One of `words` in its normal form: RD is <Road>, 3RD is 3 and MAIN is Main."""
    if word in TERMS:
        return f"<{TERMS[word][1]}>"
    if word.isalpha():
        return SPELLED_ORDINALS.get(word) or word.capitalize()
    if ordinal := ORDINAL.fullmatch(word):
        return ordinal[1]
    if postcode := LETTERED_POSTCODE.fullmatch(word):
        return " ".join(postcode.groups())
    return word


def normalise(address: str) -> str:
    """For "3rd floor, 123 W. Main St.", the text "3 <Floor>, 123 <West> Main <Street>"."""
    parts = " ".join(map(normal_word, words(address))).split(",")
    return ", ".join(filter(None, map(str.strip, parts)))
