"""The ways in which people write one word: shortened, run together, split, or mistyped."""

import re
from functools import cache

from address_er.generate.names import WORDS, Dice, is_person, well_known
from address_er.text.vocabulary import DATA, REGION_GROUPS, read_groups

# In the vocabulary beside their English forms, but no one's way to shorten those.
_FRENCH = ("Rue", "Chemin", "Ch", "Nord", "Sud", "Ouest", "Sainte")
_NEIGHBOURING_KEYS = "qwertyuiop asdfghjkl zxcvbnm"


@cache
def _short_forms() -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    groups = read_groups((DATA / "vocabulary.txt").read_text(encoding="utf-8"))
    for group, lines in groups.items():
        for line in lines if group not in (*REGION_GROUPS, "placeholder", "joining") else []:
            full, *short = (word.replace("_", " ").title() for word in line)
            if short := [word for word in short if word not in _FRENCH]:
                forms.setdefault(full, [short[0]] * 2 * len(short) + short)
    return forms


@cache
def region_names() -> dict[tuple[str, str], list[str]]:
    """The longer ways to write each state or province, by country and postal code."""
    groups = read_groups((DATA / "vocabulary.txt").read_text(encoding="utf-8"))
    return {
        (country, code.upper()): [word.replace("_", " ").title() for word in (*[full] * 5, *short)]
        for country, group in zip(("US", "CA", "AU"), REGION_GROUPS, strict=True)
        for full, code, *short in groups[group]
    }


def keyword(dice: Dice, word: str, shortens: float) -> str:
    """A word such as Avenue or Suite, in full or in one of its usual short forms."""
    roll = dice.random()
    if roll < shortens:
        short = dice.pick(_short_forms().get(word, (word,)))
        return f"{short}." if short != word and roll < 0.12 * shortens else short
    return mistype(dice, word) if roll > 0.99 and len(word) > 4 else word


def name(dice: Dice, text: str, shortens: float, slips: float) -> str:
    """A name of one or more words."""
    roll = dice.random()
    if " " not in text and roll > slips + 0.05:
        return text
    words = text.split()
    if text in WORDS["honoured"] or (len(words) == 3 and is_person(words)):
        return _honoured(dice, text)
    at = dice.between(0, len(words) - 1)
    if len(words) > 1:
        words = [
            keyword(dice, word, shortens * (0.9 if word == "Saint" else 0.4)) for word in words
        ]
    if roll < slips:
        words[at] = mistype(dice, words[at])
    elif roll < slips + 0.05:
        words[at : at + 2] = _respell(dice, words[at : at + 2])
    elif roll > 0.8 and words[0] == "The":
        del words[0]
    elif roll > 0.7 and "&" in words:
        words[words.index("&")] = "and"
    return " ".join(words)


def mistype(dice: Dice, word: str) -> str:
    """The word with a slip or, rarely, two; unchanged if that would make another known word."""
    if len(word) < 4 or not word.isalpha():
        return word
    at, roll = dice.between(0 if dice.chance(0.15) else 1, len(word) - 1), dice.random()
    if roll < 0.3:
        typed = word[:at] + word[at + 1 :]
    elif roll < 0.45:
        typed = word[:at] + word[at] + word[at:]
    elif roll < 0.65:
        typed = word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
    elif roll < 0.72:
        typed = word[:at] + dice.pick("aeioulnrst") + word[at:]
    else:
        key = _NEIGHBOURING_KEYS.find(word[at].lower()) + dice.pick((-1, 1))
        other = dice.pick("aeiouy") if word[at] in "aeiouy" else _NEIGHBOURING_KEYS[key % 28]
        typed = word[:at] + other.strip() + word[at + 1 :]
    typed = typed.capitalize()
    if typed in well_known():
        return word
    return mistype(dice, typed) if len(word) > 7 and dice.chance(0.12) else typed


def _respell(dice: Dice, words: list[str]) -> list[str]:
    """One or two words, joined, split, cut short, or with another ending."""
    word, roll = words[0], dice.random()
    if len(words) == 2 and roll < 0.5 and words[1].isalpha() and word.isalpha():
        return [dice.pick((word + words[1].lower(), f"{word}-{words[1]}"))]
    if roll < 0.75:
        word = _split(word)
    elif roll < 0.87 and len(word) > 3:
        word = (
            re.sub("'?s$", "", word) if word.endswith("s") else word + dice.pick(("s", "e", "'s"))
        )
    elif len(word) > 7:
        squeezed = word[0] + re.sub("[aeiou]", "", word[1:])
        word = dice.pick((word[: dice.between(5, len(word) - 2)], squeezed))
    return [word, *words[1:]]


def _split(word: str) -> str:
    for half in WORDS["second_half"]:
        if word.endswith(half) and len(half) > 3 and len(word) > len(half) + 2:
            return f"{word.removesuffix(half)} {half.title()}"
    return re.sub(r"^(Mc|Mac|O')(?=[A-Z])", lambda found: found[1].rstrip("'") + " ", word)


def _honoured(dice: Dice, text: str) -> str:
    """A street named after a person: in full, by initials, or by the surname alone."""
    words = text.split()
    initials = "".join(word[0] for word in words)
    surname = words[-1] if text in WORDS["honoured"] else text
    middle = f"{words[0]} {initials[1]} {words[-1]}"
    short = (surname, middle, middle, f"{' '.join(initials[:-1])} {words[-1]}")
    usual = initials if initials in ("MLK", "JFK", "LBJ", "FDR") else f"{words[0]} {words[-1]}"
    written = dice.pick((*[text] * 8, usual, usual, *short))
    if words[-1] == "King":
        return f"{dice.pick(('', '', 'Dr ', 'Dr. '))}{written}{dice.pick(('', ' Jr', ' Jr.'))}"
    return written + " Jr" * dice.chance(0.1)
