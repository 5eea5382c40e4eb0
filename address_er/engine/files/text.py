"""A file's bytes as lines of text."""

import math
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_path

from address_er.errors import InputError

# The first that fits is taken: the detector's own ranking misreads short files.
UNICODE = ["utf_8", "utf_16"]
USUAL_OTHER = "cp1252"
# Detection holds the file in memory; reading it in a named encoding does not.
MAX_DETECTED_BYTES = 2**30

_SHOWN = dict.fromkeys([*UNICODE, USUAL_OTHER], "UTF-8, UTF-16 or Windows-1252")
_CURE = "Save it as UTF-8, or name its encoding with --encoding, as in cp1250 or utf-16-le."


def encoding_of(path: Path, named: str | None) -> str:
    """``named`` takes the place of Windows-1252, so that a run's other file may still be UTF-8."""
    is_too_large = path.stat().st_size > MAX_DETECTED_BYTES
    if named and (is_too_large or not _extends_ascii(named)):
        return named
    if is_too_large:
        raise InputError(f"{path} is over 1 GiB, so name its encoding, as in --encoding utf-8.")
    fits = from_path(path, cp_isolation=UNICODE, threshold=math.inf, preemptive_behaviour=False)
    return min((fit.encoding for fit in fits), key=UNICODE.index, default=named or USUAL_OTHER)


def lines(path: Path, encoding: str) -> Iterator[str]:
    """The file's lines with their endings, and without a byte order mark."""
    wrong = InputError(f"{path} is not {_SHOWN.get(encoding, encoding)} text. {_CURE}")
    try:
        with path.open(encoding=encoding, newline="") as file:
            first = file.readline().removeprefix("\ufeff")
            if "\0" in first:
                raise wrong
            yield first
            yield from file
    except UnicodeError:
        raise wrong from None


def _extends_ascii(encoding: str) -> bool:
    try:
        return "a,".encode(encoding) == b"a,"
    except LookupError:
        raise InputError(f"--encoding {encoding} is not one that Python knows.") from None
