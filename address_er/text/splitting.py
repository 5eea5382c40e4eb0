"""Split text into lower-case words, numbers, codes and marks of punctuation."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from address_er.text.arrays import Bools, Ints, offsets, spans

# What NFKD leaves alone, or would run into the number before it.
_FOLDED = str.maketrans(
    {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "№": "#", "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o"}
    | {"ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i", "º": "", "\u2044": "/"}
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u02bb\u02bc\u00b4\u00ad\u200b\u200c\u200d\ufeff", "")
)
_PIECES = re.compile(
    r"""
      \b(?:[ns][ew]?|[ew])(?=\d+(?:(?<=1\d)th|(?<=1)st|(?<=2)nd|(?<=3)rd|(?<=[04-9])th)\b)  # W|64th
    | \b(?:i|ih|us|sh|fm|rr|rt|no|fl|u)(?=\d+\b)                # I|35
    | \b[a-z]{1,2}\d[a-z\d]?(?=\d[a-z]{2}\b)                    # SE15|4BB
    | \b[a-z]\d[a-z](?=\d[a-z]\d\b)                             # M5J|0C3
    | \b[a-z]\d[\dw](?=[acdefhknprtvxy](?!\d{3}\B)[a-z\d]{3}\b) # D02|X285
    | \d+(?:st|nd|rd|th)(?:\b|(?=st\b|street|ave|fl))
    | \d[a-z][a-z\d]\b                                          # second halves of postcodes
    | (?=[a-z]{1,3}\d)[a-z\d]{4}\b(?<!apt\d)(?<!ste\d)(?<!box\d)(?<!lot\d)
    | \b[a-z]{1,2}\d[a-z\d]?\b
    | \b\d{5}(?=\d{4}\b)                                        # ZIP+4 without its dash
    | [0-9]+ | [^\W0-9_]+ | [,/\#&()-]
    """,
    re.VERBOSE,
)
# A word, a number, or the second half of a postcode: `_PIECES` would leave these as they are.
_WHOLE = r"^(?:[a-z]+|\d{1,8}|\d[a-z]{2}|,)$"
_STAND_INS = str.maketrans(";|[]+\\_", ",,()&/ ", "'`")


class Pieces(NamedTuple):
    spellings: pa.Array  # distinct
    spelling: Ints  # for each piece, which of them it is
    address: Ints
    chunk: Ints  # which run of characters between spaces and commas it is from, in its address
    glued: Bools  # it follows another piece of the same run


def split(addresses: pa.Array) -> Pieces:
    """The pieces of a string array without nulls, in order. Each distinct run is split once."""
    text = pc.replace_substring(pc.ascii_lower(addresses), "\n", ",")
    runs = pc.utf8_split_whitespace(pc.replace_substring(text, ",", " , "))
    encoded = runs.flatten().dictionary_encode()
    pieces = _split_runs(encoded.dictionary)
    spellings = pieces.flatten().dictionary_encode()

    run = encoded.indices.to_numpy()
    starts = pieces.offsets.to_numpy().astype(np.int64)
    counts = np.diff(starts)[run]
    piece = spans(starts[run], counts)
    address = pc.list_parent_indices(runs).to_numpy()
    is_chunk = pc.invert(pc.is_in(encoded.dictionary, pa.array(["", ","])))
    before = offsets(is_chunk.to_numpy(zero_copy_only=False)[run])
    chunk = before[:-1] - before[runs.offsets.to_numpy()[address]]
    return Pieces(
        spellings=spellings.dictionary,
        spelling=spellings.indices.to_numpy()[piece].astype(np.int64),
        address=np.repeat(address, counts),
        chunk=np.repeat(chunk, counts),
        glued=piece != np.repeat(starts[run], counts),
    )


def chunks(address: str) -> list[re.Match[str]]:
    """The runs of characters that `Pieces.chunk` counts."""
    return list(re.finditer(r"[^\s,]+", address))


def _split_runs(runs: pa.Array) -> pa.ListArray:
    """Most runs are one piece as they stand, and never become Python strings."""
    is_whole = pc.match_substring_regex(runs, _WHOLE)
    others = runs.filter(pc.invert(is_whole)).to_pylist()
    parted = pa.array(list(map(_split_run, others)), pa.list_(pa.string()))
    alone = pa.ListArray.from_arrays(np.arange(len(runs) + 1, dtype=np.int32), runs)
    whole = is_whole.to_numpy(zero_copy_only=False)
    at = np.where(whole, np.arange(len(runs)), len(runs) + np.cumsum(~whole) - 1)
    return pa.concat_arrays([alone, parted]).take(at)


def _split_run(run: str) -> list[str]:
    if not run.isascii():
        decomposed = unicodedata.normalize("NFKD", run.lower().translate(_FOLDED)).lower()
        run = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return _PIECES.findall(run if run.isalnum() else run.translate(_STAND_INS))
