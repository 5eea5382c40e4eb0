"""The paper's representations (section IV-A). Each maps an address's fields to new fields."""

from collections.abc import Callable, Sequence

from address_er.text.normalise import normalise
from address_er.text.segment import segment

# A field that an address lacks has no key. Before segmentation, the only key is "Address".
Fields = dict[str, list[str]]

NORMALIZATION = "normalization"
SEGMENTATION = "segmentation"
TOKENS = "tokens"
N_GRAMS = "n-grams"
TF_IDF = "tf-idf"
# In the order in which they can be chained.
REPRESENTATIONS = (NORMALIZATION, SEGMENTATION, TOKENS, N_GRAMS, TF_IDF)


def represent(address: str, chain: Sequence[str], n: int = 3) -> Fields:
    """The address after each step of `chain`. Tf-idf needs a whole table: see `TfIdf`."""
    if SEGMENTATION in chain:  # which normalises as it goes
        fields = {field: [value] for field, value in segment(address).items()}
    else:
        text = normalise(address) if NORMALIZATION in chain else address
        fields = {"Address": [text]} if text else {}
    if TOKENS in chain:
        return _split(fields, lambda text: text.replace(",", " ").split())
    if N_GRAMS in chain:
        return _split(fields, lambda text: n_grams(text, n))
    return fields


def n_grams(text: str, n: int) -> list[str]:
    """Every run of `n` characters. A shorter text, such as a house number, is its own gram."""
    return [text[start : start + n] for start in range(len(text) - n + 1)] or [text]


def _split(fields: Fields, split: Callable[[str], list[str]]) -> Fields:
    return {field: parts for field, (text,) in fields.items() if (parts := split(text))}
