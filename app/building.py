"""Create, extend, reweight and shrink a knowledge base."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from afford.assembling import assemble, entries, imported_documents, stored_passages
from afford.graph_schema import contents, embedded_files
from afford.ingest.formats.stream import ReadOptions
from afford.ingest.listing import Listing
from afford.ingest.running import Runner
from afford.ingest.shards import Passage, in_shards, label_shard
from afford.ingest.sources import STDIN, STRINGS, Source, find_sources, paths_and_texts, source_name
from afford.ingest.version import LABELLER
from afford.progress import Listener, Progress
from afford.report import PartialBuild, Report
from afford.store.errors import AffordError, os_errors_explained
from afford.store.folder import Writer, new_id, writing
from afford.store.manifest import Manifest, Settings, read_manifest
from afford.store.pending import Pending
from afford.store.places import Location
from afford.store.tables import Tables

_WORTH_RESUMING = 20  # shards: about half a minute of one core


def build(
    inputs: Location | Iterable[Location] | None,
    kb: Location,
    *,
    texts: Iterable[str] | None = None,
    method: str | None = None,
    vectors: Location | None = None,
    min_count: int | None = None,
    evidence: bool | None = None,
    resolve_pronouns: bool | None = None,
    text_field: str | None = None,
    encoding: str = "utf-8",
    input_format: str | None = None,
    relabel: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    device: str = "cpu",
    progress: bool | Listener = False,
) -> Report:
    """Add `inputs` to the knowledge base in the folder `kb`, creating it if need be. With no input, reweight it.

    `inputs` are files, folders, "-" for standard input, or an iterable of texts; `texts` are never taken for paths.
    `method`, `vectors`, `min_count`, `evidence` and `resolve_pronouns` stay as they were unless given.
    See docs/building.md.
    Raises `PartialBuild`, after finishing, if some files could not be read.
    """
    options, runner = ReadOptions(text_field, encoding, input_format), Runner(workers, scheduler, device)
    given = {"method": method, "vectors": _vectors_setting(vectors), "min_count": min_count, "evidence": evidence}
    given["resolve_pronouns"] = resolve_pronouns
    left_out: Counter[str] = Counter()
    paths, strings = paths_and_texts(() if inputs is None else inputs)
    with os_errors_explained():
        sources = find_sources(paths, left_out)
    sources += [
        Source(STRINGS, strings=[some] if isinstance(some, str) else some)
        for some in (strings, texts)
        if some is not None
    ]
    root = Path(kb).expanduser()
    if not sources:
        if paths:
            raise AffordError(f"{paths[0]}: there is no file of a type that afford reads, so no prose.")
        read_manifest(root)
    with _changing(root, Progress(progress), left_out) as change:
        chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        change.settings = replace(change.settings, **chosen)
        change.check_vectors()
        if sources or relabel:
            change.label(sources, options, runner, relabel)
        report = change.finish(runner, reweight=not sources)
    if report.failures:
        raise PartialBuild(report)
    return report


def remove(sources: Location | Iterable[Location], kb: Location, *, progress: bool = False) -> Report:
    """Take out files, everything under folders, or "-": all that came from standard input and from Python strings."""
    root = Path(kb).expanduser()
    read_manifest(root)
    with _changing(root, Progress(progress), Counter()) as change:
        for source in [sources] if isinstance(sources, str | os.PathLike) else list(sources):
            change.remove(source)
        return change.finish(Runner(), reweight=False)


def _vectors_setting(vectors: Location | None) -> str | None:
    if vectors is None or vectors == "":
        return None if vectors is None else ""
    return source_name(vectors) if Path(vectors).expanduser().exists() else os.fspath(vectors)


@contextmanager
def _changing(root: Path, progress: Progress, left_out: Counter[str]) -> Iterator[_Change]:
    with os_errors_explained(f"Could not write to {root}: "), writing(root) as writer:
        change = _Change(writer, progress, left_out)
        try:
            yield change
        except AffordError:
            change.forget_small_start()
            raise


class _Change:
    def __init__(self, writer: Writer, progress: Progress, left_out: Counter[str]) -> None:
        self._writer, self._progress, self._left_out = writer, progress, left_out
        current = writer.current
        self.settings = current.settings if current else Settings()
        self._labeller = current.labeller if current else LABELLER
        self._earlier = Tables.of(writer.root, current) if current else None
        self._pending = Pending(writer.pending, LABELLER)
        self._entries = list(entries(self._earlier)) if self._earlier else []
        self._listing = Listing(self._entries, self._pending.passages(), left_out)
        self._removed: set[str] = set()
        self._relabelled = False

    def forget_small_start(self) -> None:
        """A first build that is refused leaves no folder, unless it holds labelling that is worth resuming."""
        if self._writer.current is None and len(self._pending.shards) < _WORTH_RESUMING:
            self._pending.discard(lambda shard: True)

    def check_vectors(self) -> None:
        """Before hours of labelling."""
        from importlib.util import find_spec

        name = self.settings.vectors
        if name and not Path(name).exists() and not (name.isidentifier() and find_spec(name)):
            raise AffordError(
                f"{name}: no such vector file or spaCy pipeline. Pass --vectors again; '' is the default."
            )

    def label(self, sources: list[Source], options: ReadOptions, runner: Runner, relabel: bool) -> None:
        listing = self._listing
        again: Iterable[Passage] = ()
        if relabel and self._earlier:
            listing.labelled = imported_documents(self._earlier)
            again = listing.unlabelled(stored_passages(self._earlier, listing.documents() - listing.labelled))
            self._labeller, self._relabelled = LABELLER, True
        if self._labeller != LABELLER:
            raise AffordError(
                f"{self._writer.root} was labelled by {self._labeller}, and this afford has {LABELLER}. "
                "Pass --relabel to label its stored text again."
            )
        shards = in_shards(chain(again, listing.read(sources, options)), lambda passage: len(passage.text))
        with self._progress.stage("labelling", sum(source.size for source in sources), "B") as advance:
            shown = 0
            for encoded in runner.map(label_shard, shards):
                self._pending.add(encoded)
                advance(listing.position - shown)
                shown = listing.position
        if sources and not listing.found_prose:
            raise AffordError(
                "\n".join(listing.failures) or f"{sources[0].path or sources[0].name}: no prose was found."
            )

    def remove(self, source: Location) -> None:
        name = source_name(source)
        matches = [
            known
            for known in dict.fromkeys(entry.source for entry in self._entries)
            if (source in ("-", known) if known in (STDIN, STRINGS) else Path(known).is_relative_to(name))
        ]
        if not matches:
            raise AffordError(f"{source} is not a source of this knowledge base. `afford info --sources` lists them.")
        self._listing.remove(set(matches) - self._removed)
        self._removed.update(matches)

    def finish(self, runner: Runner, reweight: bool) -> Report:
        writer, listing = self._writer, self._listing
        current = writer.current
        if not listing.documents():
            raise AffordError(f"That would leave no documents. To be rid of everything, delete {writer.root}.")
        same = current is not None and current.settings == self.settings and listing.entries() == self._entries
        if current is None or not same or reweight or self._relabelled:
            current = self._make_build(runner)
        # A shard is kept while a source that has not been read to its end may still need it.
        settled = listing.finished | ({""} if self._relabelled else set())  # relabelled text has no source
        self._pending.discard(
            lambda shard: (
                {key.source for key in shard.passages} <= settled
                or any(key.source in self._removed for key in shard.passages)
            )
        )
        totals = current.totals
        return Report(
            **{name: totals[name] for name in ("documents", "sentences", "words", "roles", "edges")},
            triples=totals["observations"],
            new_documents=len(listing.documents() - {entry.id for entry in self._entries}),
            left_out=dict((+self._left_out).most_common()),
            failures=listing.failures,
            seconds=self._progress.seconds,
        )

    def _resolve(self, draft: Tables, runner: Runner) -> str:
        """Writes the antecedents table, and returns the resolver's name."""
        if not self.settings.resolve_pronouns:
            draft.write("antecedents", ())
            return ""
        from afford.antecedents import resolve_documents, resolver

        current = self._writer.current
        reusable = current is not None and current.resolver == resolver() and not self._relabelled
        with self._progress.stage("resolving", draft.count("sentences"), " sentences") as advance:
            resolve_documents(draft, self._earlier if reusable else None, runner, advance)
        return resolver()

    def _make_build(self, runner: Runner) -> Manifest:
        from afford.weighing import weigh

        writer, progress = self._writer, self._progress
        draft = writer.start_draft()
        with progress.stage("storing"):
            totals = assemble(draft, self._earlier, self._listing, self._pending, self._left_out)
        resolver = self._resolve(draft, runner)
        with progress.stage("weighting"):
            totals |= weigh(draft, self.settings, self._left_out)
        manifest = Manifest(
            writer.current.kb if writer.current else new_id(), new_id(), self._labeller, self.settings, totals, resolver
        )
        with progress.stage("indexing", contents.estimate_rows(draft, manifest)) as advance:
            embedded_files.create(draft, manifest, advance)
        writer.commit(manifest)
        return manifest
