"""All text from a corpus or a visitor goes through these templates, which escape it. None goes through Markdown."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import streamlit as st

from afford.dashboard import highlighting, spreadsheets, wording

DATA = Path(__file__).parent / "data"

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(DATA),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    function.__name__: function
    for function in (
        wording.verb_of,
        wording.label_of,
        wording.meaning,
        wording.phrase,
        wording.figure,
        wording.counted,
        highlighting.marked,
        spreadsheets.as_text,
    )
}


def html(template: str, **context: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(context)


@cache
def _component() -> Any:
    style, *code = ((DATA / name).read_text(encoding="utf-8") for name in ("style.css", "map.js", "view.js"))
    script = "\n".join([f"const STYLE = {json.dumps(style)};", *code])
    return st.components.v2.component("afford_view", js=script, isolate_styles=False)


def mount(markup: str, key: str) -> None:
    """`st.html` would drop SVG, and could not make links work without a page load."""
    _component()(data={"html": markup}, key=f"view-{key}")
