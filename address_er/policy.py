"""The terms of the matching policy, shared by the generator that labels and the model that learns.

A trained network reads the levels, roles and reasons by position, so a change to those needs a new
model format.
"""

DECISIONS = ("match", "review", "different", "unusable")
LEVELS = ("unit", "building", "street", "town")

# The part of an address that a word plays, as one letter in a generated table's `roles_1`.
ROLES = {
    "n": "number",
    "s": "street",
    "t": "street type",
    "d": "direction",
    "u": "unit",
    "h": "name",
    "b": "box",
    "p": "place",
    "r": "region",
    "z": "postcode",
    "o": "other",
}
UNKNOWN_ROLE = "?"

# Each reason at building level, with the roles of the words that decide it.
FOR_A_MATCH = {
    "same_number_and_street": "ns",
    "number_in_range": "ns",
    "same_name": "h",
    "same_box": "b",
}
IN_DOUBT = {
    "direction_on_one_side": "d",
    "postcode_differs": "z",
    "same_street_and_postcode": "sz",
    "same_postcode": "z",
    "same_corner": "s",
    "occupier_differs": "h",
    "letter_differs": "n",
    "street_type_differs": "t",
}
AGAINST_A_MATCH = {
    "place_uncertain": "pz",
    "too_vague": "sp",
    "other_side_of_street": "n",
    "place_differs": "prz",
    "street_differs": "s",
    "direction_differs": "d",
    "number_differs": "n",
    "box_differs": "b",
    "name_differs": "h",
}
REASONS = FOR_A_MATCH | IN_DOUBT | AGAINST_A_MATCH

# The reasons that only the other levels give.
LEVEL_REASONS = {
    "unit_differs": "u",
    "unit_on_one_side": "u",
    "same_street": "s",
    "same_town": "pz",
}
