import numpy as np
import pyarrow as pa
import pytest

from address_er.generate.arrow import from_arrow, to_arrow
from address_er.generate.columns import column, digits, each, filled, has, where
from address_er.generate.dice import Dice
from address_er.generate.layout import Layout
from address_er.generate.names import invent


def test_an_empty_text_is_empty_however_it_was_made():
    blank, no = filled(1, ""), np.array([False])
    made = [
        blank + blank,
        where(no, "a"),
        each(str.strip, column([" "])),
        each(str.removeprefix, column(["é"]), "é"),
        np.array([""]).astype(object),
        pa.array([""]).to_numpy(zero_copy_only=False),
    ]
    assert list(has(np.concatenate([*made, column([" ", "a"])]))) == [False] * 6 + [True] * 2


@pytest.mark.parametrize("values", [["Côte", "", "a b"], ["", "", ""], [3, -1, 7], [0.5, 1, 2.0]])
def test_columns_pass_through_arrow_unchanged(values):
    assert to_arrow(column(values)).to_pylist() == values
    assert list(from_arrow(to_arrow(column(values))[1:])) == values[1:]
    assert len(to_arrow(column(values)[:0])) == 0


def test_numbers_of_any_size_become_digits():
    assert list(digits(np.array([0, 9999, 10_000, -1]))) == ["0", "9999", "10000", "-1"]


def test_a_pattern_takes_options_ranges_and_columns():
    texts = invent(Dice.seeded("", 200), "{Flat |}{1..2}/{number}", number=filled(200, "15"))
    assert set(texts) == {"Flat 1/15", "Flat 2/15", "1/15", "2/15"}


def test_each_row_has_its_own_parts_in_its_own_order():
    layout, both = Layout(3), np.array([True, False, True])
    layout.add(both, column(["Mill Road", "Côte"]), "s")
    layout.add(both, column(["Leeds", "Laval"]), "p")
    layout.add(np.array([True, False, False]), column(["Flat 2"]), "u", at=0)
    layout.rotate(np.array([False, True, True]), filled(3, 1))
    text, roles = layout.joined(comma_before=layout.first_roles() == "s")
    assert text.to_pylist() == ["Flat 2, Mill Road Leeds", "", "Laval, Côte"]
    assert roles.to_pylist() == ["uussp", "", "ps"]
