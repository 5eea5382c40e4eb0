"""One run of `generate`: a plan's blocks, made wherever the engine works, as one table."""

from collections.abc import Iterator
from contextlib import contextmanager

from address_er.generate.pairs import Plan
from address_er.linkage.destination import Finished
from address_er.linkage.settings import Options, read_config
from address_er.linkage.single import single_table

DEFAULTS = "generate.toml"


@contextmanager
def run_generate(
    profile: str | None, pairs: int | None, seed: int | None, options: Options
) -> Iterator[Finished]:
    defaults = read_config(DEFAULTS, options.config)
    plan = Plan(
        profile or defaults["profile"],
        (defaults["pairs"] or None) if pairs is None else pairs,
        defaults["seed"] if seed is None else seed,
    )
    with single_table("generate", None, options) as result:
        result.claim()
        result.to.check_room(plan.rows)
        frame = result.engine.produce(plan.blocks, plan.block, plan.schema)
        counts = {"rows": plan.rows, "profile": plan.profile, "seed": plan.seed}
        yield result.deliver(frame, plan.schema.names, counts)
