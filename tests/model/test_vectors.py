import zipfile

import huggingface_hub
import pytest

from address_er.errors import InputError
from address_er.model.vectors import load_vectors, vectors_for

TEXT = "the 0 0\nstreet 1 2\nStreet 9 9\nroad 3 4.5\n"


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as zipped:
        zipped.writestr("glove.6B.50d.txt", "street 7\n")
        zipped.writestr("glove.6B.300d.txt", TEXT)
    return str(tmp_path / "glove.zip")


@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_known_words_get_their_first_vector_in_any_case(tmp_path, header):
    (tmp_path / "vectors.txt").write_text(header + TEXT)
    words, rows = load_vectors(str(tmp_path / "vectors.txt"), ["ROAD", "STREET", "XYZZY", "4"])
    assert dict(zip(words, rows.tolist(), strict=True)) == {"STREET": [1, 2], "ROAD": [3, 4.5]}


def test_glove_is_the_widest_file_of_the_downloaded_archive(archive, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_: archive)
    assert load_vectors("glove", ["street"])[1].tolist() == [[1, 2]]


def test_glove_that_cannot_be_had_stops_the_run(monkeypatch):
    def refuse(*_):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(InputError, match="GloVe could not be had"):
        load_vectors("glove", ["street"])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (None, "no word vectors file"),
        ("street 1 2\nroad 3\n", "Line 2"),
        ("street one two\n", "Line 1"),
        ("rue 1 2\n", "none of the training words"),
    ],
)
def test_a_bad_file_is_refused_with_its_fault(tmp_path, text, fault):
    if text:
        (tmp_path / "vectors.txt").write_text(text)
    with pytest.raises(InputError, match=fault):
        load_vectors(str(tmp_path / "vectors.txt"), ["street", "road"])


def test_each_missing_word_gets_a_vector_of_its_own_whatever_stands_beside_it(archive):
    few, more = (
        dict(zip(*vectors_for(archive, words), strict=True))
        for words in (["road", "40123"], ["40124", "road", "40123"])
    )
    assert more["road"].tolist() == [3, 4.5]
    assert few["40123"].tolist() == more["40123"].tolist() != more["40124"].tolist()
