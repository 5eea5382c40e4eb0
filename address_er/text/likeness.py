"""Tell two spellings of one name (Clark, Clarke) from two names that look alike (Mill, Hill)."""

import re
from functools import lru_cache

_SILENT_ENDING = re.compile(r"(?<=...)'?e?s?$")
_DOUBLED = re.compile(r"(.)\1")
_SAME_SOUND = (("ph", "v"), ("ck", "k"), ("ey", "y"), ("y", "i"), ("re", "er"), ("our", "or"))
# In a word this long, the vowels after the first syllable are a matter of spelling.
_LONG = 7


def is_respelling(first: str, second: str) -> bool:
    return _sound(first) == _sound(second)


@lru_cache(maxsize=1 << 16)
def _sound(word: str) -> str:
    is_long = len(word) >= _LONG
    for spelling, sound in _SAME_SOUND:
        word = word.replace(spelling, sound)
    word = _SILENT_ENDING.sub("", _DOUBLED.sub(r"\1", word), count=1)
    return word[:3] + re.sub("[aeiou]", "", word[3:]) if is_long else word
