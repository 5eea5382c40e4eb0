"""A model folder: weights and JSON, with the vocabulary and gazetteer that it was trained with."""

import io
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from address_er.errors import InputError
from address_er.model.features import Reader
from address_er.text.gazetteer import Gazetteer
from address_er.text.lexicon import Lexicon

FORMAT = 1
SHIPPED = "shipped"

CARD = "model.json"
VOCABULARY, WORDS, TABLES = "vocabulary.txt", "words.json", "tables.npz"
NETWORK, SCOUT = "network.onnx", "scout.onnx"
WEIGHTS, CURVES = "weights.npz", "curves.png"
READER_FILES = (VOCABULARY, WORDS, TABLES)
OWN_FILES = (CARD, *READER_FILES, NETWORK, SCOUT, WEIGHTS, CURVES)


def locate(folder: str | Path | None) -> Path:
    if folder is None or folder == SHIPPED:
        return Path(__file__).with_name(SHIPPED)
    return Path(folder).expanduser()


@dataclass(frozen=True)
class ModelFiles:
    """The files that scoring needs, in memory, so that they can travel to a worker."""

    contents: dict[str, bytes]

    @classmethod
    def read(cls, folder: str | Path | None) -> "ModelFiles":
        path = locate(folder)
        names = [CARD, *READER_FILES, NETWORK, WEIGHTS]
        try:
            card = json.loads((path / CARD).read_bytes())
            if card["format"] > FORMAT:
                raise InputError(
                    f"{path} holds a model of format {card['format']}, and this release reads "
                    f"formats up to {FORMAT}. Upgrade address-er."
                )
            if "building" not in card["learned"]:
                raise ValueError("it has learned no level")
            names += [SCOUT] * bool(card["config"]["network"]["scout_hidden"])
            return cls({name: (path / name).read_bytes() for name in names})
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path} is not a whole model folder ({error}). Give the --out of "
                "'address-er train', or leave --model out for the shipped model."
            ) from error

    @cached_property
    def card(self) -> dict[str, Any]:
        return dict(json.loads(self.contents[CARD]))

    @cached_property
    def digest(self) -> str:
        """Changes whenever a score could."""
        import hashlib

        digest = hashlib.sha256()
        for name in sorted(self.contents.keys() - {CARD, WEIGHTS}):
            digest.update(self.contents[name])
        return digest.hexdigest()[:16]


def load_reader(contents: dict[str, bytes]) -> Reader:
    tables = load_arrays(contents[TABLES])
    lexicon = Lexicon(contents[VOCABULARY].decode(), tables.pop("common"), tables.pop("given"))
    words = pa.array(json.loads(contents[WORDS]), pa.string())
    return Reader(lexicon, words, Gazetteer(**tables) if tables else None)


def reader_files(reader: Reader) -> dict[str, bytes]:
    tables = {"common": reader.lexicon.common, "given": reader.lexicon.given}
    return {
        VOCABULARY: reader.lexicon.vocabulary.encode(),
        WORDS: json.dumps(reader.words.to_pylist()).encode(),
        TABLES: array_bytes(tables | (vars(reader.gazetteer) if reader.gazetteer else {})),
    }


def load_arrays(content: bytes) -> dict[str, NDArray[Any]]:
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)


def array_bytes(arrays: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()
