"""The settings of the table jobs: the defaults in ``conf/``, and a user's changes to them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from address_er.errors import InputError
from address_er.model.matcher import Matcher, Thresholds

Name: TypeAlias = str | PathLike[str]


class Keywords(TypedDict, total=False):
    """The `Options` that every job takes."""

    out: Name | None
    engine: str | None
    model: Name | Matcher | None
    level: str
    config: Name | None
    thresholds: Thresholds | None
    device: str
    encoding: str | None


class LinkKeywords(Keywords, total=False):
    overrides: Name | None
    allow_shrink: bool


@dataclass(frozen=True)
class Options:
    """What a job takes besides its tables."""

    out: Name | None = None
    engine: str | None = None
    model: Name | Matcher | None = None
    level: str = "building"
    config: Name | None = None
    thresholds: Thresholds | None = None
    device: str = "auto"
    encoding: str | None = None
    overrides: Name | None = None
    allow_shrink: bool = False


@dataclass(frozen=True)
class Settings:
    candidates: int
    buildings_per_key: int
    thresholds: Thresholds | None


def load_settings(config: Name | None, thresholds: Thresholds | None = None) -> Settings:
    if not isinstance(thresholds, Thresholds | None):
        raise InputError("thresholds is an address_er.Thresholds(match=0.9, different=0.1).")
    values = read_config("linkage.toml", config)
    limits = values.pop("thresholds")
    if faults := [key for key, value in values.items() if value < 1]:
        raise InputError(f"{config}: {' and '.join(faults)} must be at least 1.")
    numbers = all(type(value) in (int, float) for value in limits.values())
    if not numbers or limits.keys() - {"match", "different"}:
        raise InputError(f"{config}: [thresholds] takes two numbers, match and different.")
    return Settings(**values, thresholds=thresholds or (Thresholds(**limits) if limits else None))


def load_matcher(options: Options, settings: Settings, threads: int | None) -> Matcher:
    """A matcher that the caller made is used as it is."""
    model, level = options.model, options.level
    if not isinstance(model, Matcher):
        return Matcher.load(
            None if model is None else fspath(model),
            level=level,
            thresholds=settings.thresholds,
            device=options.device,
            threads=threads,
        )
    if settings.thresholds or level not in ("building", model.level):
        raise InputError("A Matcher brings its level and thresholds. Give them to Matcher.load.")
    return model


def read_config(defaults: str, config: Name | None) -> dict[str, Any]:
    """A file of ``conf/`` with the user's changes, which must be of the same names and types."""
    values = tomllib.loads((files("address_er.conf") / defaults).read_text(encoding="utf-8"))
    try:
        changes: Mapping[str, Any] = (
            tomllib.loads(Path(config).read_text("utf-8")) if config else {}
        )
    except (OSError, ValueError) as error:
        raise InputError(f"--config {config} cannot be read as TOML: {error}") from None
    faults = [
        f"{key} is no setting" if key not in values else f"{key} has the wrong type"
        for key, value in changes.items()
        if type(value) is not type(values.get(key))
    ]
    if faults:
        raise InputError(f"{config}: {'; '.join(faults)}. The settings are: {', '.join(values)}.")
    return {**values, **changes}
