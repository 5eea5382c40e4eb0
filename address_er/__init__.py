"""Decide whether English-language addresses name the same building, one pair or whole tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from address_er.api import dedupe, generate_pairs, link, score
    from address_er.errors import AddressErError, ConflictError, InputError
    from address_er.model.matcher import Matcher, Thresholds

__all__ = [
    "AddressErError",
    "ConflictError",
    "InputError",
    "Matcher",
    "Thresholds",
    "dedupe",
    "generate_pairs",
    "link",
    "score",
]

# Each name is imported when first used, so that the command line starts quickly.
_HOMES = {
    **dict.fromkeys(("dedupe", "generate_pairs", "link", "score"), "api"),
    **dict.fromkeys(("AddressErError", "ConflictError", "InputError"), "errors"),
    **dict.fromkeys(("Matcher", "Thresholds"), "model.matcher"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
