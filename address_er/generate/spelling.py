"""The ways in which people write one word: shortened, run together, split, or mistyped."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from address_er.generate.columns import Column, Columns, Mask, Texts, each, first_of, has, holds
from address_er.generate.dice import Choices, Dice, Die
from address_er.generate.names import WORDS, is_person, second_halves, well_known
from address_er.text.vocabulary import DATA, REGION_GROUPS, read_groups

# In the vocabulary beside their English forms, but no one's way to shorten those.
_FRENCH = ("Rue", "Chemin", "Ch", "Nord", "Sud", "Ouest", "Sainte")
_NEIGHBOURING_KEYS = "qwertyuiop asdfghjkl zxcvbnm"
_CLAN = re.compile(r"^(Mc|Mac|O')(?=[A-Z])")


@dataclass
class Habits(Columns):
    """How each writer writes."""

    shortens: Column
    slips: Column


@cache
def _vocabulary() -> dict[str, list[list[str]]]:
    return read_groups((DATA / "vocabulary.txt").read_text(encoding="utf-8"))


@cache
def _short_forms() -> Choices:
    forms: dict[str, list[str]] = {}
    for group, lines in _vocabulary().items():
        for line in lines if group not in (*REGION_GROUPS, "placeholder", "joining") else []:
            full, *short = (word.replace("_", " ").title() for word in line)
            if short := [word for word in short if word not in _FRENCH]:
                forms.setdefault(full, [short[0]] * 2 * len(short) + short)
    return Choices(forms)


@cache
def region_names() -> Choices:
    """The longer ways to write each state or province, by country and postal code: `US OH`."""
    names = {}
    for country, group in zip(("US", "CA", "AU"), REGION_GROUPS, strict=True):
        for full, code, *short in _vocabulary()[group]:
            words = (*[full] * 5, *short)
            names[f"{country} {code.upper()}"] = [word.replace("_", " ").title() for word in words]
    return Choices(names)


class Words:
    """The words of a column of texts, end to end."""

    def __init__(self, texts: Texts, counts: Column) -> None:
        self.counts, self.starts = counts, counts.cumsum() - counts
        self.all = np.array(" ".join(texts.tolist()).split(" ") if len(texts) else [], object)

    def joined(self) -> Texts:
        """The texts again, less the words that have been emptied."""
        pieces = np.empty((len(self.all), 2), object)
        pieces[:, 0], pieces[:, 1] = self.all, " "
        pieces[:-1, 1][~has(self.all[1:])] = ""
        pieces[self.starts + self.counts - 1, 1] = "\n"
        return np.array("".join(pieces.ravel().tolist()).split("\n")[:-1], object)


def count_words(texts: Texts) -> Column:
    return each(str.count, texts, " ", dtype=int) + 1


def keyword(dice: Dice, words: Texts, shortens: float | Column) -> Texts:
    """Words such as Avenue or Suite, in full or in one of their usual short forms."""
    roll = dice.random()
    written, short = words.copy(), (roll < shortens).nonzero()[0]
    written[short] = _short_forms().pick(dice.sized(len(short)), words[short], words[short])
    written[holds(roll < 0.12 * shortens, str.__ne__, written, words)] += "."
    slipped = holds((roll >= shortens) & (roll > 0.99), lambda word: len(word) > 4, words)
    written[slipped] = dice.each(mistype, words[slipped])
    return written


def name(dice: Dice, texts: Texts, habits: Habits) -> Texts:
    """Names of one or more words."""
    written, roll, counts = texts.copy(), dice.random(), count_words(texts)
    slipped, respelt, _ = first_of(roll < habits.slips, roll < habits.slips + 0.05)
    alone = counts == 1
    for rows, alter in ((alone & slipped, mistype), (alone & respelt, _respell)):
        written[rows] = dice.each(alter, texts[rows])
    rows = (~alone).nonzero()[0]
    words = Words(texts[rows], counts[rows])
    written[rows] = _word_by_word(
        dice.sized(len(rows)), words, habits.shortens[rows], slipped[rows], respelt[rows]
    )

    honoured, bare, spelt_out, _ = first_of(
        holds(counts > 2, _is_honoured, texts),
        holds(~alone & (roll > 0.8), lambda text: text[:4] == "The ", written),
        (counts > 2) & (roll > 0.7),
    )
    written[honoured] = dice.each(_honoured, texts[honoured])
    written[bare] = each(str.removeprefix, written[bare], "The ")
    conjunction = dice[spelt_out].pick((" and ",) * 5 + (" &amp; ",))
    written[spelt_out] = each(str.replace, written[spelt_out], " & ", conjunction, 1)
    return written


def _word_by_word(
    dice: Dice, words: Words, shortens: Column, slipped: Mask, respelt: Mask
) -> Texts:
    share = shortens.repeat(words.counts) * np.where(words.all == "Saint", 0.9, 0.4)
    every = words.all = keyword(dice.sized(len(share)), words.all, share)

    chosen = dice.below(words.counts)
    at = words.starts + chosen
    every[at[slipped]] = dice.each(mistype, every[at[slipped]])
    pairs = respelt & (chosen + 1 < words.counts)
    pairs[pairs] = each(str.isalpha, every[at[pairs]] + every[at[pairs] + 1], dtype=bool)
    joins = pairs & dice.chance(0.5)
    joined, apart = at[joins], respelt & ~joins
    every[joined] = dice.each(_run_together, every[joined], every[joined + 1])
    every[joined + 1] = ""
    every[at[apart]] = dice.each(_respell, every[at[apart]], np.where(pairs[apart], 0.5, 0.75))
    return words.joined()


def mistype(die: Die, word: str) -> str:
    """The word with a slip or, rarely, two; unchanged if that would make another known word."""
    if len(word) < 4 or not word.isalpha():
        return word
    at, roll = die.between(0 if die.chance(0.15) else 1, len(word) - 1), die.random()
    if roll < 0.3:
        typed = word[:at] + word[at + 1 :]
    elif roll < 0.45:
        typed = word[:at] + word[at] + word[at:]
    elif roll < 0.65:
        typed = word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
    elif roll < 0.72:
        typed = word[:at] + die.pick("aeioulnrst") + word[at:]
    else:
        key = _NEIGHBOURING_KEYS.find(word[at].lower()) + die.pick((-1, 1))
        other = die.pick("aeiouy") if word[at] in "aeiouy" else _NEIGHBOURING_KEYS[key % 28]
        typed = word[:at] + other.strip() + word[at + 1 :]
    typed = typed.capitalize()
    if typed in well_known():
        return word
    return mistype(die, typed) if len(word) > 7 and die.chance(0.12) else typed


def _respell(die: Die, word: str, splits: float = 0.75) -> str:
    """The word split, cut short, or with another ending."""
    if die.chance(splits):
        return _split(word)
    if die.chance(0.48) and len(word) > 3:
        if word.endswith("s"):
            return re.sub("'?s$", "", word)
        return word + die.pick(("s", "e", "'s"))
    if len(word) > 7:
        squeezed = word[0] + re.sub("[aeiou]", "", word[1:])
        return die.pick((word[: die.between(5, len(word) - 2)].rstrip(), squeezed))
    return word


def _run_together(die: Die, word: str, following: str) -> str:
    return die.pick((word + following.lower(), f"{word}-{following}"))


def _split(word: str) -> str:
    for half in second_halves(word):
        if len(half) > 3:
            return f"{word.removesuffix(half)} {half.title()}"
    clan = _CLAN.match(word)
    return clan[1].rstrip("'") + " " + word[clan.end() :] if clan else word


def _is_honoured(text: str) -> bool:
    words = text.split()
    return text in WORDS["honoured"] or (len(words) == 3 and is_person(words))


def _honoured(die: Die, text: str) -> str:
    """A street named after a person: in full, by initials, or by the surname alone."""
    words = text.split()
    initials = "".join(word[0] for word in words)
    surname = words[-1] if text in WORDS["honoured"] else text
    middle = f"{words[0]} {initials[1]} {words[-1]}"
    short = (surname, *[middle] * 5, f"{' '.join(initials[:-1])} {words[-1]}")
    usual = initials if initials in ("MLK", "JFK", "LBJ", "FDR") else f"{words[0]} {words[-1]}"
    written = die.pick((*[text] * 8, usual, usual, *short))
    if words[-1] == "King":
        return f"{die.pick(('', '', 'Dr ', 'Dr. '))}{written}{die.pick(('', ' Jr', ' Jr.'))}"
    return written + " Jr" * die.chance(0.1)
