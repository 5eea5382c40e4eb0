"""What is known of a token from its own address, one bit each.

A trained network reads these bits by position, so a change needs a new model format.
"""

import numpy as np

_bits = (np.uint64(1 << position) for position in range(56))

# The token's shape. Exactly one of these is set.
DIGITS = tuple(next(_bits) for _ in range(6))  # a number of 1 to 5 digits, or more
LETTERS = tuple(next(_bits) for _ in range(7))  # a word of 1, 2, 3, 4, 5-6, 7-8 letters, or more
ORDINAL = next(_bits)
OUTWARD = next(_bits)  # could be the first half of a British, Canadian or Irish postcode
INWARD = next(_bits)  # the second half, after a first
CODE = next(_bits)  # any other mix of letters and digits

# What stands between the token and the one before it.
COMMA = next(_bits)
GLUED = next(_bits)  # no space
DASH = next(_bits)
SLASH = next(_bits)
HASH = next(_bits)
AMPERSAND = next(_bits)
OPENED = next(_bits)
CLOSED = next(_bits)

# The groups of the vocabulary file.
GROUPS = {
    name: next(_bits)
    for name in (
        *("street", "direction", "unit", "floor", "box", "highway", "house", "occupier", "site"),
        *("title", "joining", "modifier", "country", "state", "province", "territory", "county"),
        *("placeholder", "spelled"),
    )
}

COMMON = next(_bits)  # a word or name in its own right, so unlikely to be a slip for another
GIVEN_NAME = next(_bits)
LEADING_ZERO = next(_bits)
SUFFIXED_FSA = next(_bits)  # letter, digit, letter: Canadian more often than British

PLACE = next(_bits)  # starts a place or postcode that the gazetteer knows
PLACE_CONTINUED = next(_bits)
CITY = next(_bits)
HYPHENATING = next(_bits)  # a place where 41-27 is one house number, and no range

RANGE = next(_bits)  # could be an end of a range of house numbers
RANGE_WIDE = next(_bits)
RANGE_BOTH_SIDES = next(_bits)
RANGE_SHORTENED = next(_bits)

NUMBER = np.bitwise_or.reduce(DIGITS)
WORD = np.bitwise_or.reduce(LETTERS)
SHAPE = NUMBER | WORD | ORDINAL | OUTWARD | INWARD | CODE
KEYWORD = np.bitwise_or.reduce([bit for name, bit in GROUPS.items() if name != "placeholder"])
