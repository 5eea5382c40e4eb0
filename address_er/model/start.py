"""What a training run starts from: how it reads text, and any weights that it does not invent."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from address_er.errors import InputError
from address_er.model import folder
from address_er.model.config import Network
from address_er.model.features import Reader
from address_er.model.sources import Pairs
from address_er.model.vectors import vectors_for
from address_er.text.gazetteer import Gazetteer
from address_er.text.hashing import hash_words
from address_er.text.lexicon import Lexicon
from address_er.text.tokens import tokenise
from address_er.text.vocabulary import DATA


@dataclass(frozen=True)
class Start:
    reader: Reader
    weights: dict[str, NDArray[Any]]


def from_model(files: folder.ModelFiles) -> Start:
    weights = folder.load_arrays(files.contents[folder.WEIGHTS])
    return Start(folder.load_reader(files.contents), weights)


def from_nothing(network: Network, pairs: Pairs) -> Start:
    lexicon = package_lexicon() if network.observations else _bare_lexicon()
    gazetteer = Gazetteer.build(_table("places"), lexicon) if network.observations else None
    if not network.vectors:
        words = lexicon.keywords() if network.observations else _words_of(pairs, lexicon, "train")
        return Start(Reader(lexicon, pa.array(words, pa.string()), gazetteer), {})

    # Frozen vectors learn nothing from a split, so each word keeps its vector wherever it stands.
    splits = ("train",) if network.train_vectors else ("train", "validation", "test")
    words, vectors = vectors_for(network.vectors, _words_of(pairs, lexicon, *splits))
    if vectors.shape[1] != network.word_size:
        raise InputError(
            f"{network.vectors} has vectors of {vectors.shape[1]} numbers. Set word_size to that."
        )
    table = np.vstack([np.zeros_like(vectors[0]), vectors.mean(axis=0), vectors])
    reader = Reader(lexicon, pa.array(words, pa.string()), gazetteer)
    return Start(reader, {"network.words.weight": table})


def package_lexicon() -> Lexicon:
    words = _table("words")
    hashes = hash_words(words["word"].combine_chunks().cast(pa.string())).value
    return Lexicon(_vocabulary(), np.sort(hashes), np.sort(hashes[words["given"].to_numpy()]))


def _bare_lexicon() -> Lexicon:
    """The paper's networks are told nothing of addresses, but a placeholder is still unusable."""
    text, nothing = _vocabulary(), np.zeros(0, np.uint64)
    return Lexicon(text[text.index("[placeholder]") :], nothing, nothing)


def _vocabulary() -> str:
    return (DATA / "vocabulary.txt").read_text(encoding="utf-8")


def _table(name: str) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader((DATA / f"{name}.parquet").read_bytes())).read()


def _words_of(pairs: Pairs, lexicon: Lexicon, *splits: str) -> list[str]:
    words: set[str] = set()
    for batch in pairs.of(*splits):
        tokens = tokenise(pa.concat_arrays([batch["address_1"], batch["address_2"]]), lexicon)
        words.update(tokens.words.canonical.take(np.unique(tokens.word)).to_pylist())
    return sorted(words)
