"""One HTML page that shows how a link, a dedupe or a score went. It loads nothing else."""

import re
from importlib.resources import files
from pathlib import Path

import jinja2

from address_er.engine.files import is_file_out, replacing
from address_er.engine.locations import is_path
from address_er.errors import InputError
from address_er.evaluate.report.differences import marked
from address_er.evaluate.report.figures import gather
from address_er.evaluate.result import Result

_OUR_MARK = b'<meta name="generator" content="address-er">'


def write_report(result: Result, out: str | None = None) -> Path:
    """Write the page to ``out``, or beside the result, and return where it is."""
    path = Path(out) if out else _beside(result.location)
    if path.suffix.lower() not in (".html", ".htm") or not is_path(out or ""):
        raise InputError(f"--out {out} must be a local file that ends in .html.")
    if path.exists() and not _is_replaceable(path):
        raise InputError(f"{path} is not an earlier report. Choose another name with --out.")
    pages = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters |= {"number": "{:,}".format, "percent": "{:.1%}".format}
    data = files(__package__) / "data"
    page = pages.from_string((data / "report.html").read_text(encoding="utf-8")).render(
        name=_name(result.location),
        command=result.command,
        style=(data / "report.css").read_text(encoding="utf-8"),
        figures=gather(result),
        marked=marked,
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
    return path


def _name(location: str) -> str:
    """The result's own name. A page that is passed on should not show the folders around it."""
    if is_path(location):
        return Path(location).resolve().name
    return re.split("[/:]", location.rstrip("/"))[-1]


def _beside(location: str) -> Path:
    if is_file_out(location):
        return Path(location).with_suffix(".html")
    name = f"{_name(location)}.html"
    if not is_path(location):
        return Path(name)
    folder = Path(location)
    return (folder if folder.name not in ("", "..") else folder.resolve()).with_name(name)


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(512)
    return not start or _OUR_MARK in start
