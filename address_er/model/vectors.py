"""Pretrained word vectors for the paper's networks: GloVe from the model hub, or a named file."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from address_er.errors import InputError

GLOVE = "glove"
GLOVE_REPOSITORY = "stanfordnlp/glove"
GLOVE_ARCHIVE = "glove.6B.zip"
# GloVe's archives hold one file for each width. The paper uses 300 dimensions.
ARCHIVE_MEMBER_ENDING = "300d.txt"

Vectors = tuple[list[str], NDArray[np.float32]]


def load_vectors(source: str, words: Collection[str]) -> Vectors:
    """Those of `words` that `source` has, and a row for each.

    `source` is "glove", or the path of a text file with a word and its numbers on each line, or
    of one of GloVe's zip archives. Case is ignored, and a word's first line counts.
    """
    path = _download_glove() if source == GLOVE else Path(source)
    if not path.is_file():
        raise InputError(f"There is no word vectors file at {path}. Name one, or '{GLOVE}'.")
    if not zipfile.is_zipfile(path):
        with path.open("rb") as lines:
            return _read(lines, words, path)
    with zipfile.ZipFile(path) as archive:
        members = [name for name in archive.namelist() if name.endswith(ARCHIVE_MEMBER_ENDING)]
        if not members:
            raise InputError(f"{path} holds no *{ARCHIVE_MEMBER_ENDING}. Unpack the file to use.")
        with archive.open(members[0]) as member:
            return _read(member, words, path)


def vectors_for(source: str, words: Collection[str]) -> Vectors:
    """A row for every word: random, but fixed by its spelling, where `source` has none.

    Most house numbers have no pretrained vector, and with one shared row they would all be equal.
    """
    known, rows = load_vectors(source, words)
    missing = sorted(set(words).difference(known))
    spread, width = rows.std(), rows.shape[1]
    drawn = [np.random.default_rng(list(w.encode())).normal(0, spread, width) for w in missing]
    return known + missing, np.vstack([rows, *drawn], dtype=np.float32)


def _download_glove() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(GLOVE_REPOSITORY, GLOVE_ARCHIVE))
    except OSError as error:
        raise InputError(
            f"GloVe could not be had from huggingface.co/{GLOVE_REPOSITORY} "
            f"({type(error).__name__}). Download {GLOVE_ARCHIVE} another way, or take other "
            "vectors in its text format, and name that file as the vectors."
        ) from error


def _read(lines: Iterable[bytes], words: Collection[str], path: Path) -> Vectors:
    spellings: dict[bytes, list[str]] = defaultdict(list)
    for word in dict.fromkeys(words):
        spellings[word.encode().lower()].append(word)
    found: dict[str, NDArray[np.float32]] = {}
    width = 0
    for number, line in enumerate(lines, start=1):
        head, _, values = line.partition(b" ")
        is_word2vec_header = number == 1 and values.strip().isdigit()
        if is_word2vec_header or head.lower() not in spellings:
            continue
        try:
            row = np.array(values.split(), dtype=np.float32)
            width = width or len(row)
            row = row.reshape(width)
        except ValueError:
            raise InputError(
                f"Line {number} of {path} is not a word followed by as many numbers as the other "
                "lines have. Vectors must be in GloVe's text format."
            ) from None
        found.update(dict.fromkeys(spellings.pop(head.lower()), row))
    if not width:
        raise InputError(
            f"{path} has a vector for none of the training words. Use English vectors in GloVe's "
            "text format: a word and its numbers on each line."
        )
    return list(found), np.stack(list(found.values()))
