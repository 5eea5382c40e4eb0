"""A file's bytes as lines of text."""

import math
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_path

from address_er.errors import InputError

# The first that fits is taken: the detector's own ranking misreads short files.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Detection holds the file in memory; reading it in a named encoding does not.
MAX_DETECTED_BYTES = 2**30

_CURE = "Save it as UTF-8, or name its encoding with --encoding, as in cp1250 or utf-16-le."


def encoding_of(path: Path) -> str:
    if path.stat().st_size > MAX_DETECTED_BYTES:
        raise InputError(f"{path} is over 1 GiB, so name its encoding, as in --encoding utf-8.")
    fits = from_path(path, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not fits:
        raise InputError(f"{path} is not UTF-8, UTF-16 or Windows-1252 text. {_CURE}")
    return min((fit.encoding for fit in fits), key=ENCODINGS.index)


def lines(path: Path, encoding: str) -> Iterator[str]:
    """The file's lines with their endings, and without a byte order mark."""
    wrong = InputError(f"{path} is not {encoding} text. {_CURE}")
    try:
        with path.open(encoding=encoding, newline="") as file:
            first = file.readline().removeprefix("\ufeff")
            if "\0" in first:
                raise wrong
            yield first
            yield from file
    except LookupError:
        raise InputError(f"--encoding {encoding} is not one that Python knows.") from None
    except UnicodeError:
        raise wrong from None
