import logging

import pytest

from address_er.engine.columns import Columns, carried_names, choose_columns, choose_pair
from address_er.errors import InputError


def names(header):
    return tuple(header.split("|"))


@pytest.mark.parametrize(
    ("header", "id", "address"),
    [
        ("ID|ADDRESS", "ID", "ADDRESS"),
        ("address|name", None, "address"),
        ("Zip|City|Street|customer_id", "customer_id", "Street|City|Zip"),
        (
            "Cust No|Email Address|Address 1|Address 2|Post Code",
            "Cust No",
            "Address 1|Address 2|Post Code",
        ),
        ("Post Code|Phone Number|addressLine1", None, "addressLine1|Post Code"),
        ("UPRN|Full Address|Postcode", "UPRN", "Full Address"),
        ("id|address|street|house number|town", "id", "address|town"),
        ("id|Address 1|House No", "id", "House No|Address 1"),
        ("id|number|street", "id", "number|street"),
        ("order_id|user_id|Site Address|City|ip_address", "order_id", "Site Address|City"),
        ("Id|BillingStreet|BillingCity|ShippingCity", "Id", "BillingStreet|BillingCity"),
        ("id|address.city|address.street", "id", "address.street|address.city"),
        (
            "ref|Street Type|Street Name|Street Number",
            "ref",
            "Street Number|Street Name|Street Type",
        ),
        ("id|Location", "id", "Location"),
        ("id|address|building|address (old)", "id", "address"),
        ("Cust #|Street Name|Street #|Apt #", "Cust #", "Apt #|Street #|Street Name"),
        ("accountid|ST_NAME|ST_NUM|ST|ZIP_CD", "accountid", "ST_NUM|ST_NAME|ST|ZIP_CD"),
        ("BUILDING|STREET|Postcode (if known)", None, "BUILDING|STREET|Postcode (if known)"),
        ("E-Mail Address|POAddressLine1|POCity", None, "POAddressLine1|POCity"),
        ("id|MAIL_ADDR|MAIL_CITY", "id", "MAIL_ADDR|MAIL_CITY"),
        ("unique_id|address_concat|postcode", "unique_id", "address_concat|postcode"),
    ],
)
def test_columns_are_found_by_their_usual_names(header, id, address):
    assert choose_columns(names(header), "t.csv") == Columns(id, names(address))


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("id|where", "no column with a usual name for an address.*--address.*'id', 'where'"),
        ("id|Billing Address|Shipping Address", "several addresses: 'billing', 'shipping'"),
        ("address|user_id|order_id", "'user_id' or 'order_id'.*--id"),
        ("No|Street|City", "a house number or a row number"),
        ("address|Address (column 2)", "one part of the address in"),
    ],
)
def test_an_ambiguous_table_is_refused(header, cause):
    with pytest.raises(InputError, match=cause):
        choose_columns(names(header), "t.csv")


def test_named_columns_are_found_in_any_case_and_with_any_punctuation():
    header = ["Cust. No", 'the "where"', "Town, County", "Notes"]
    chosen = choose_columns(
        header, "t", id="cust_no", address="Town, County", keep='NOTES, the "where"'
    )
    assert chosen == Columns("Cust. No", ("Town, County",), ("Notes", 'the "where"'))


def test_an_empty_id_numbers_the_rows():
    assert choose_columns(["id", "address"], "t.csv", id="").id is None


def test_every_fault_is_named_at_once():
    with pytest.raises(InputError, match=r"'x' or 'y'.*--reference-address.*'k'.*--reference-id"):
        choose_columns(["a"], "t.csv", id="k", address="x,y", prefix="reference-")


@pytest.mark.parametrize("address", ["12 Oak St, Leeds", "The Barn Oak Lane Leeds"])
def test_a_missing_header_is_named_without_quoting_the_record(address):
    with pytest.raises(InputError, match="looks like a record") as refusal:
        choose_columns(["a1", address], "t.csv")
    assert "Oak" not in str(refusal.value)


def test_the_choice_is_logged(caplog):
    with caplog.at_level(logging.INFO, "address_er"):
        choose_columns(["Street", "Zip"], "t.csv")
    assert "t.csv: addresses from 'Street' + 'Zip'; rows numbered from 1" in caplog.text


def test_a_pair_is_found_in_any_case():
    assert choose_pair(["Address 1", "ADDRESS2"], "t.csv") == ("Address 1", "ADDRESS2")


def test_carried_columns_never_clash_with_ours_or_each_other():
    carried = carried_names(["Reason", "input_reason", "name"], ["id", "reason"])
    assert carried == {
        "Reason": "input_input_Reason",
        "input_reason": "input_reason",
        "name": "name",
    }
