"""The labelled tables of a new build: what the last one held, less what is no longer listed, plus new shards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby

import pyarrow as pa
import pyarrow.compute as pc

from afford.ingest.listing import Entry, Listing
from afford.ingest.paragraphs import BREAK
from afford.ingest.shards import Passage, passages
from afford.store.pending import Pending
from afford.store.records import Document
from afford.store.tables import SCHEMAS, Tables, regrouped, rows_among

_ROW_GROUP = 20_000


def entries(tables: Tables) -> Iterator[Entry]:
    for part in tables.parts("documents"):
        yield from map(Entry, *part.to_pydict().values())


def assemble(
    draft: Tables, earlier: Tables | None, listing: Listing, pending: Pending, left_out: Counter[str]
) -> dict[str, int]:
    listed = listing.documents()
    kept, added = listed & listing.labelled, listed - listing.labelled
    # Input order, not the order of labelling, so that an interrupted build ends with the same tables.
    places = {
        shard.path: min(own)
        for shard in pending.shards
        if (own := [listing.order[key[:2]] for key in shard.passages if key.document in added])
    }
    shards = sorted((shard for shard in pending.shards if shard.path in places), key=lambda shard: places[shard.path])
    for shard in shards:
        left_out.update(shard.left_out)

    def rows(name: str) -> Iterator[pa.Table]:
        old = (_only(part, kept) for part in (earlier.parts(name, rows=_ROW_GROUP) if earlier and kept else ()))
        new = (_only(shard.read(name), added) for shard in shards)
        return regrouped(chain(old, new), _ROW_GROUP)

    documents = pa.Table.from_struct_array(pa.array(listing.entries(), pa.struct(list(SCHEMAS["documents"]))))
    draft.write("documents", [documents])
    return {"documents": len(listed)} | {name: draft.write(name, rows(name)) for name in ("sentences", "frames")}


def _only(rows: pa.Table, documents: set[str]) -> pa.Table:
    return rows_among(rows, "document", documents.intersection(pc.unique(rows["document"]).to_pylist()))


def imported_documents(tables: Tables) -> set[str]:
    parts = tables.parts("sentences", ["document", "imported"])
    return {document for part in parts for document in pc.unique(part["document"].filter(part["imported"])).to_pylist()}


def stored_passages(tables: Tables, documents: set[str]) -> Iterator[Passage]:
    """The text of stored documents, put together again from their sentences, for relabelling."""
    rows = (row for part in tables.parts("sentences", ["document", "start", "text"]) for row in part.to_pylist())
    for document, sentences in groupby(rows, lambda row: row["document"]):
        if document in documents:
            pieces, end = [], 0
            for sentence in sentences:
                gap = sentence["start"] - end
                pieces += [BREAK if gap == len(BREAK) else " " * gap, sentence["text"]]
                end = sentence["start"] + len(sentence["text"])
            yield from passages(document, "", Document("".join(pieces)))
