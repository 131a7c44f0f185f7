"""`afford score`: a CSV file in, the same rows with scores out."""

from __future__ import annotations

import csv
import io
import re
import sys
from argparse import Namespace
from functools import lru_cache

from afford.cli.output import printable
from afford.cli.questions import open_kb
from afford.store.formulas import defused

_NUMBER = re.compile(r"\s*[+-]?\d*[.,]?\d+(?:[eE][+-]?\d+)?\s*")


def score(options: Namespace) -> None:
    import pandas as pd

    from afford.ingest.formats.delimited import read_table
    from afford.ingest.formats.stream import ReadOptions
    from afford.ingest.sources import one_stream
    from afford.measures import columns_of, named_columns

    with one_stream(options.file, ReadOptions(encoding=options.encoding)) as stream:
        names, rows = read_table(stream, lambda names: bool(named_columns(options.measure, names)))
        columns_of(options.measure, names)
        table = pd.DataFrame([cells for _, cells in rows], columns=names, dtype=object)
    with open_kb(options) as kb:
        scored = kb.score(options.measure, table)
    if options.json:
        print(pd.DataFrame(dict(scored.items())).to_json(orient="records"))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as this is a file
    writer = csv.writer(sys.stdout, lineterminator="\n")
    as_text = lru_cache(maxsize=None, typed=True)(_as_text)  # words repeat
    writer.writerow(map(as_text, scored.columns))
    writer.writerows(map(as_text, row) for row in scored.to_numpy(na_value="").tolist())


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(cell, str):
        return cell
    guarded = cell if _NUMBER.fullmatch(cell) else defused(cell)
    return printable(guarded) if sys.stdout.isatty() else guarded
