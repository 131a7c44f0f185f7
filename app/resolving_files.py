"""The files of `afford resolve`: the text, a user's schemas, and the plot."""

from __future__ import annotations

import io
from collections import Counter
from pathlib import Path

import webencodings

from afford.anaphora.results import Trace
from afford.anaphora.schemas import Schema, parse_schemas
from afford.ingest.formats.stream import LONGEST_TEXT, ReadOptions, Stream
from afford.ingest.sources import format_of, one_stream
from afford.store.errors import AffordError, BadInput, os_errors_explained
from afford.store.files import replacing
from afford.store.places import Location

_LARGEST_SCHEMAS = 10_000_000  # characters
_PICTURES = ("png", "svg", "pdf")


def read_schemas(path: Location) -> list[Schema]:
    with one_stream(path, ReadOptions()) as stream:
        return parse_schemas(stream.text(_LARGEST_SCHEMAS))


def read_text(path: Location, encoding: str) -> str:
    """Every character of a text file, with its own line endings and byte-order mark, since offsets count them."""
    options = ReadOptions(encoding=encoding)
    with one_stream(path, options) as stream:
        if (found := format_of(str(path), stream)) not in ("text", "markdown"):
            raise BadInput(f"it is {found}, and pronouns are located in plain text. Save its text as a .txt file")
        data = stream.binary(LONGEST_TEXT)
        Stream(io.BytesIO(data), "", options, Counter()).text(LONGEST_TEXT)  # refuses what is not text
        return data.decode(webencodings.decode(data[:4], encoding)[1].codec_info.name, errors="replace")


def check_plot(path: Location, force: bool) -> Path:
    target = Path(path).expanduser()
    if target.suffix[1:].lower() not in _PICTURES:
        raise AffordError(f"{path}: a plot's name must end in .{', .'.join(_PICTURES)}.")
    with os_errors_explained():
        if target.exists() and not force:
            raise AffordError(f"{path} already exists. Pass --force to overwrite it.")
        if not target.parent.is_dir():
            raise AffordError(f"{path}: there is no folder {target.parent}.")
    return target


def write_plot(trace: Trace, target: Path) -> None:
    with os_errors_explained(), replacing(target) as partial:
        trace.plot().savefig(partial, format=target.suffix[1:].lower())
