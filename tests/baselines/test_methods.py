import pickle

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from address_er.baselines.methods import load_method, load_methods
from address_er.baselines.representations import represent
from address_er.baselines.similarities import SIMILARITIES, Thresholds
from address_er.errors import AddressErError, InputError
from address_er.generate import paper

METHODS = load_methods()
EXAMPLE = "--- 3rd floor Howard Bldg, 123 W. Main St. --"


def verdicts(method, left, right):
    left, right = pa.array(left, pa.string()), pa.array(right, pa.string())
    if method.tf_idf:
        method = method.fitted(pa.table(method.count_terms(left, right)))
    return method.score_arrow(left, right).to_pydict()


def declared(tmp_path, text):
    (tmp_path / "methods.toml").write_text(f"[mine]\n{text}")
    return load_method("mine", tmp_path / "methods.toml")


def test_the_methods_are_those_of_table_iv():
    five = ["tokens-jacquard", "n-grams-jacquard", "levenshtein", "jaro-winkler", "tfidf"]
    names = {"plain", "normalized-plain", "segment", *five, *(f"segment-{name}" for name in five)}
    assert METHODS.keys() == names


def test_the_papers_example_in_each_representation():
    assert represent(EXAMPLE, []) == {"Address": [EXAMPLE]}
    assert represent(EXAMPLE, ["normalization"]) == {
        "Address": ["3 <Floor> Howard <Building>, 123 <West> Main <Street>"]
    }
    assert represent(EXAMPLE, ["normalization", "tokens"]) == {
        "Address": ["3", "<Floor>", "Howard", "<Building>", "123", "<West>", "Main", "<Street>"]
    }
    grams = represent(EXAMPLE, ["normalization", "n-grams"])["Address"]
    assert [*grams[:7], grams[-1]] == ["3 <", " <F", "<Fl", "Flo", "loo", "oor", "or>", "et>"]
    assert represent(EXAMPLE, ["normalization", "segmentation"]) == {
        "Floor": ["3"],
        "House": ["Howard <Building>"],
        "StreetNumber": ["123"],
        "StreetName": ["<West> Main <Street>"],
    }


@pytest.mark.parametrize(
    ("left", "right", "reason"),
    [
        ("123 ABC Court", "123 ABC Ct", "fields_agree"),
        ("123 ABC Court", "23 ABC Court", "street_number_differs"),
        ("123 ABC Court", "123z ABC Court", "street_number_differs"),
        ("123 ABC Court", "ABC Court", "fields_agree"),
        ("123 ABC Ct", "12 ABC Ct", "street_number_differs"),
        ("123 ABC Ct", "123 XYZ St", "street_name_differs"),
        ("123 ABC Ct Edison NJ", "123 ABC Ct Atlanta GA", "city_differs"),
        ("123 ABC CT APT 3 LIMA OH", "STE 123 ABC CT LIMA OH", "fields_agree"),
        ("APT 3 124 ABC CT LIMA OH", "STE 17 123 ABC CT RENO NV", "city_differs"),
        ("JOE 123 ABC CT LIMA OH", "UNIT 12 123 ABC CT LIMA OH", "fields_agree"),
        # The figure's UNI is no term, so it is left over beside JOE, and the two differ.
        ("JOE 123 ABC CT LIMA OH", "UNI 12 123 ABC CT LIMA OH", "address_differs"),
        ("JOE 124 ABC CT LIMA OH", "UNIT 12 123 XYZ CT LIMA OH", "street_name_differs"),
        ("FLOOR 3 123 ABC Ct", "123 ABC Ct FLOOR 3", "fields_agree"),
        ("APARTMENT 15 123 ABC Ct", "123 ABC Ct APARTMENT 15", "fields_agree"),
        ("PO Box 1", "PO Box 2", "po_box_differs"),
        ("PO Box 1", "1 Oak St", "no_shared_field"),
    ],
)
def test_segment_on_the_papers_pairs(left, right, reason):
    assert verdicts(METHODS["segment"], [left], [right])["reason"] == [reason]


@pytest.mark.parametrize(
    ("similarity", "first", "second", "thresholds", "shortest", "differs"),
    [
        ("simple", "a b", "b a a", Thresholds(), 9, None),
        ("simple", "a b", "a", Thresholds(), 9, "Key"),
        # 1 - 3/5 against 4 times the threshold.
        ("jacquard", "a b c d", "a b c e", Thresholds(0.11), 9, None),
        ("jacquard", "a b c d", "a b c e", Thresholds(0.09), 9, "Key"),
        ("levenshtein", "abcdef", "abcdeg", Thresholds(0.2, 0.2), 6, None),
        ("levenshtein", "abcde", "abcdg", Thresholds(0.2, 0.2), 9, "Key"),
        ("levenshtein", "abcdef", "abcdeg", Thresholds(0.2, 0.2), 5, "Address"),
        # The distance is 0.039.
        ("jaro-winkler", "martha", "marhta", Thresholds(0.5, 0.002), 20, None),
        ("jaro-winkler", "martha", "marhta", Thresholds(0.5, 0.002), 19, "Address"),
    ],
)
def test_the_papers_equations(similarity, first, second, thresholds, shortest, differs):
    fields = [("Key", first.split(), second.split())]
    assert SIMILARITIES[similarity](fields, thresholds, shortest) == differs


def test_tf_idf_counted_in_batches_is_scikit_learns_on_the_whole_table():
    pairs, method = paper.block(0, 0, 60, 60), METHODS["tfidf"]
    counts = [method.count_terms(*part.columns[:2]) for part in (pairs[:25], pairs[25:])]
    weights = pickle.loads(pickle.dumps(method.fitted(pa.Table.from_batches(counts)))).weights
    left, right = ([*map(method.represent, side.to_pylist())] for side in pairs.columns[:2])
    vectors = TfidfVectorizer(analyzer=lambda f: f["Address"]).fit_transform(left + right).toarray()
    expected = (vectors[:60] * vectors[60:]).sum(axis=1)
    one_by_one = [weights.cosines([a], [b])[0] for a, b in zip(left, right, strict=True)]
    np.testing.assert_allclose(one_by_one, expected)


def test_tf_idf_does_not_score_unfitted():
    with pytest.raises(AddressErError, match="fitted"):
        METHODS["tfidf"].score_arrow(pa.array(["1 Oak St"]), pa.array(["1 Oak St"]))


@pytest.mark.parametrize("name", METHODS)
def test_unusable_addresses_get_no_probability(name):
    texts = [None, " ", "N/A", "東京都港区 1", "1 Oak St " * 999, "1 Oak St"]
    result = verdicts(METHODS[name], texts, texts)
    assert result["decision"] == ["unusable"] * 5 + ["match"]
    assert result["probability"] == [None] * 5 + [1.0]
    assert verdicts(METHODS[name], [], [])["decision"] == []


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=20), st.text("12 oakst,", max_size=20)), min_size=1))
def test_order_never_matters(pairs):
    left, right = zip(*pairs, strict=True)
    for method in METHODS.values():
        forward, backward = verdicts(method, left, right), verdicts(method, right, left)
        assert forward["decision"] == backward["decision"]


def test_a_user_can_declare_a_chain(tmp_path):
    chain = 'chain = ["normalization", "segmentation"]\nsimilarity = "levenshtein"\n'
    pair = ["Apt 1, 12 Oak St"], ["Apt 2, 12 Oak St"]
    assert verdicts(declared(tmp_path, chain), *pair)["decision"] == ["match"]
    assert verdicts(declared(tmp_path, chain + "ignore = []"), *pair)["reason"] == ["unit_differs"]
    lenient = chain + "ignore = []\nthresholds.levenshtein.field = 2"
    assert verdicts(declared(tmp_path, lenient), *pair)["decision"] == ["match"]


@pytest.mark.parametrize(
    ("chain", "similarity", "extra", "reason"),
    [
        (["tokens", "n-grams"], "jacquard", "", "both tokens and n-grams"),
        (["tokens", "normalization"], "simple", "", "in the order"),
        (["tokens", "tf-idf", "tokens"], "cosine", "", "once at most"),
        (["segmentation"], "simple", "", "normalization before segmentation"),
        (["tf-idf"], "cosine", "", "tokens or n-grams before tf-idf"),
        (["tokens"], "cosine", "", "both tf-idf and cosine"),
        (["tokens", "tf-idf"], "levenshtein", "", "both tf-idf and cosine"),
        (["stems"], "simple", "", "needs a chain"),
        ([], "soundex", "", "needs a similarity"),
        ([], "simple", "ignore = ['Flat']", "can ignore only"),
        ([], "simple", "n = 0", "above zero"),
        ([], "jacquard", "thresholds = 0.1", "needs thresholds"),
        ([], "simple", "distance = 1", "unknown key 'distance'"),
        ([], "simple", "oops", "cannot be read"),
    ],
)
def test_a_senseless_chain_is_refused_with_the_reason(tmp_path, chain, similarity, extra, reason):
    with pytest.raises(InputError, match=reason):
        declared(tmp_path, f"chain = {chain}\nsimilarity = '{similarity}'\n{extra}")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="segment-tfidf"):
        load_method("jaccard")
