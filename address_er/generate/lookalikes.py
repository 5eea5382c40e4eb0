"""A number or a street's name that is easily taken for a given one."""

from functools import cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from address_er.generate.columns import Column, Mask, Texts, column
from address_er.generate.dice import Dice, Die
from address_er.generate.names import WORDS, second_halves, well_known, well_known_list
from address_er.text.likeness import is_respelling

# The most that two words differ by and still look alike.
_EDITS = 2
_AFTER = ("Hill", "Park", "View", "Ridge", "Creek", "Lake", "Mill", "Farm", "Center")
_BEFORE = ("Old", "New", "Upper", "Lower", "Little", "Great", "Back")


def other_values(dice: Dice, values: Column) -> Column:
    return dice.each(_other_value, values, dtype=int)


def _other_value(die: Die, value: int) -> int:
    """Next door, far along, or a keystroke away."""
    roll = die.random()
    if roll < 0.4:
        other = value + die.pick((-1, 1)) * die.pick((1, 2, 2, 2, 4, 6, die.up_to(40)))
    elif roll < 0.65:
        other = int(value * 3 * die.random()) + die.between(0, 20)
    else:
        digits = str(value)
        at = die.between(0, len(digits) - 1)
        if roll < 0.8:
            other = int(f"{digits[:at]}{die.between(0, 9)}{digits[at + 1 :]}")
        elif roll < 0.87:
            other = int(digits[:at] + digits[at : at + 2][::-1] + digits[at + 2 :])
        elif roll < 0.94:
            other = int(digits[:at] + digits[at + 1 :] or 0)
        else:
            other = int(f"{digits[:at]}{die.between(0, 9)}{digits[at:]}"[:5])
    return other if 0 < other != value else value + 2


def similar_name(die: Die, name: str, takes_letter: bool, spare_word: str) -> str:
    """`takes_letter` is for a numbered street in Canada, where 12A Street is beside 12 Street."""
    words, roll = name.split(), die.random()
    if takes_letter and roll < 0.4:
        return name.rstrip("AB") + "A" * name.isdigit()
    if name[0].isdigit():
        return str(_other_value(die, int(name.rstrip("AB"))))
    if len(name) == 1:
        return die.pick("ABCDEFGHJKLMNPSW")
    if words[0] in WORDS["leading_type"] and len(words) > 1:
        words[-1] = spare_word
    elif roll < 0.2:
        words.append(die.pick([word for word in (*_AFTER, spare_word) if word != words[-1]]))
    elif roll < 0.3:
        words.insert(0, die.pick([word for word in _BEFORE if word != words[0]]))
    elif roll < 0.5 and len(words) > 1:
        words[-1] = spare_word
    else:
        at = die.between(0, len(words) - 1)
        words[at] = _lookalike(die, words[at])
    return " ".join(words)


def _lookalike(die: Die, word: str) -> str:
    """Another real word: a letter or two away, or with one half in common."""
    for half in second_halves(word):
        if die.chance(0.7):
            if die.chance(0.5):
                return die.pick(WORDS["first_half"]) + half
            return word.removesuffix(half) + die.pick(WORDS["second_half"])
    return die.pick((word in well_known() and _real_lookalikes(word)) or WORDS["street"])


@cache
def _letters_of_known_words() -> tuple[Texts, Mask]:
    """The words, and for each byte, which of them have it."""
    known = well_known_list()
    spelt = np.array([word.encode() for word in known]).view(np.uint8).reshape(len(known), -1)
    letters = np.zeros((256, len(known)), bool)
    letters[spelt.T, np.arange(len(known))] = True
    return column(known), letters


@cache
def _real_lookalikes(word: str) -> list[str]:
    known, letters = _letters_of_known_words()
    # An edit loses one letter at most, so most words are ruled out without being compared.
    shared = letters[list(set(word.encode()))].sum(axis=0, dtype=np.uint8)
    close = known[shared >= len(set(word)) - _EDITS].tolist()
    found = process.extract(word, close, scorer=OSA.distance, score_cutoff=_EDITS)
    return [other for other, *_ in found if not is_respelling(word.lower(), other.lower())]
