"""Which words of one address the other lacks."""

import re
from collections import Counter
from functools import lru_cache

from address_er.text.normalise import normalise

# More than any usable address. The page shows no more of an over-long one.
MAX_SHOWN_LENGTH = 300

_WORD = re.compile(r"([^\W_]+(?:['\u2019][^\W_]+)*)")


def marked(address: str | None, other: str | None) -> list[tuple[str, bool]]:
    """``address`` in pieces, each with whether it differs. Rd and Road do not."""
    unmatched = Counter(map(_meaning, _pieces(other)[1::2]))
    pieces = []
    for position, piece in enumerate(_pieces(address)):
        is_word = position % 2 == 1
        if is_word:
            unmatched[_meaning(piece)] -= 1
        pieces.append((piece, is_word and unmatched[_meaning(piece)] < 0))
    return pieces


def _pieces(address: str | None) -> list[str]:
    """What lies between words, and the words, in turn."""
    text = address or ""
    return _WORD.split(text if len(text) <= MAX_SHOWN_LENGTH else f"{text[:MAX_SHOWN_LENGTH]}…")


@lru_cache(maxsize=4096)
def _meaning(word: str) -> str:
    # A word in another script has no normal form, and stands for itself.
    return normalise(word) or word.casefold()
