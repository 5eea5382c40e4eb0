"""Where many towns have one number and street, two that adjoin may each have it too.

The model sees one pair, and takes adjoining towns for two names of one place. Only the whole table
shows that an address is as common as 100 Main Street.
"""

import narwhals as nw

from address_er.engine.protocol import Engine, Frame

MOST_TOWNS = 20
_DOUBT = {
    "probability": nw.lit(0.5, nw.Float64),
    "decision": nw.lit("review"),
    "reason": nw.lit("place_uncertain"),
}


def towns_of_common_lines(engine: Engine, texts: Frame) -> Frame:
    """``text_id`` and ``town`` of the texts with no postcode whose line is in over MOST_TOWNS."""
    placed = texts.select("text_id", "line", "town").drop_nulls()
    towns = placed.group_by("line").agg(nw.col("town").n_unique())
    common = towns.filter(nw.col("town") > MOST_TOWNS)
    placed = placed.join(common, on="line", how="semi")
    return engine.materialise(placed.select("text_id", "town").unique())


def doubting_two_towns(pairs: Frame, towns: Frame) -> Frame:
    """The scored pairs, with ``two_towns`` set and a review for each match across two ``towns``."""
    for side in "12":
        named = towns.rename({"text_id": f"text_{side}", "town": f"town_{side}"})
        pairs = pairs.join(named, on=f"text_{side}", how="left")
    differ = (nw.col("town_1") != nw.col("town_2")).fill_null(False)
    pairs = pairs.with_columns(two_towns=differ & (nw.col("decision") == "match"))
    return pairs.with_columns(
        nw.when(nw.col("two_towns")).then(value).otherwise(nw.col(name)).alias(name)
        for name, value in _DOUBT.items()
    )
