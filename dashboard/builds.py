"""Visitors' own knowledge bases. Each is made by a process of its own, one at a time, and kept on disk."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import secrets
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from afford import AffordError
from afford.dashboard import uploads
from afford.dashboard.build_worker import read_status, write_status

LARGEST_UPLOAD, MOST_FILES = 100 << 20, 500  # for one build
MOST_BUILDS, LONGEST_QUEUE = 20, 5
_SECONDS = 2 * 3600


@dataclass(frozen=True)
class Build:
    folder: Path
    name: str
    started: float
    state: str  # waiting, running, done, failed or interrupted
    stage: str = ""
    share: float | None = None  # of the stage
    report: dict[str, Any] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.folder.name

    @property
    def kb(self) -> Path:
        return self.folder / "kb"

    @property
    def busy(self) -> bool:
        return self.state in ("waiting", "running")


class Builds:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._queue = ThreadPoolExecutor(1)
        self._unfinished: dict[Path, threading.Event] = {}  # each with its signal to stop

    def _home(self, visitor: str) -> Path:
        """Not named by the cookie itself, which a path would then give away."""
        return self._root / hashlib.sha256(visitor.encode()).hexdigest()[:24]

    def of(self, visitor: str) -> list[Build]:
        """Newest first."""
        found = []
        for folder in self._home(visitor).glob("*") if visitor else ():
            ours = folder in self._unfinished  # before the status, which is final once the folder is let go
            with suppress(OSError, ValueError, TypeError):
                status = read_status(folder)
                if not ours and status["state"] in ("waiting", "running"):
                    status["state"] = "interrupted"
                found.append(Build(folder, **status))
        return sorted(found, key=lambda build: -build.started)

    def start(self, visitor: str, name: str, files: Sequence[uploads.Upload], options: dict[str, str]) -> None:
        if not visitor:
            raise AffordError("Allow this page's cookie, which keeps your texts from other visitors, and reload it.")
        if len(files) > MOST_FILES or sum(file.size for file in files) > LARGEST_UPLOAD:
            raise AffordError(
                f"One build takes up to {MOST_FILES} files and {LARGEST_UPLOAD >> 20} MB. For more, run `afford build`."
            )
        if len(self.of(visitor)) >= MOST_BUILDS:
            raise AffordError(f"You have {MOST_BUILDS} knowledge bases, which is the limit. Delete one first.")
        self._check_queue()
        folder = self._home(visitor) / secrets.token_hex(6)
        try:
            self._root.mkdir(parents=True, exist_ok=True, mode=0o700)
            folder.mkdir(parents=True)
            uploads.save(files, folder / "uploads")
            (folder / "options.json").write_text(json.dumps(options), encoding="utf-8")
            write_status(folder, name=name, started=time.time(), state="waiting")
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise AffordError(f"The files could not be saved: {error.strerror}.") from error
        self._enqueue(folder)

    def resume(self, build: Build) -> None:
        self._check_queue()
        if build.folder not in self._unfinished:
            write_status(build.folder, state="waiting")
            self._enqueue(build.folder)

    def delete(self, build: Build) -> None:
        if stop := self._unfinished.get(build.folder):
            stop.set()  # and the queue deletes it again, once its process has ended
        shutil.rmtree(build.folder, ignore_errors=True)

    def close(self) -> None:
        for signal in list(self._unfinished.values()):
            signal.set()
        self._queue.shutdown()

    def _check_queue(self) -> None:
        if len(self._unfinished) >= LONGEST_QUEUE:
            raise AffordError(f"{LONGEST_QUEUE} builds are already waiting. Try again when one has finished.")

    def _enqueue(self, folder: Path) -> None:
        self._unfinished[folder] = threading.Event()
        self._queue.submit(self._run, folder)

    def _run(self, folder: Path) -> None:
        stop = self._unfinished[folder]
        try:
            problem = "" if stop.is_set() else _supervise(folder, stop)
            if problem:
                write_status(folder, state="failed", problems=[problem])
            elif not stop.is_set() and read_status(folder)["state"] == "done":
                logging.getLogger("afford").warning(
                    "Built a knowledge base. To use it elsewhere: --kb %s", folder / "kb"
                )
        finally:
            if not (folder / "options.json").exists():
                shutil.rmtree(folder, ignore_errors=True)
            del self._unfinished[folder]


def _supervise(folder: Path, stop: threading.Event) -> str:
    """Returns what went wrong, if the worker could not say so itself."""
    command = [sys.executable, "-P", "-m", "afford.dashboard.build_worker", str(folder)]
    deadline, memory = time.monotonic() + _SECONDS, psutil.virtual_memory().total // 2
    quiet = os.environ | {"PYTHONWARNINGS": "ignore"}  # a cancelled pool would warn as it tidies up
    # In its own session, so that Ctrl-C reaches only us. It ends itself when its input closes.
    with psutil.Popen(command, stdin=subprocess.PIPE, env=quiet, start_new_session=True) as worker:
        try:
            while worker.poll() is None:
                if stop.wait(0.2):
                    return ""
                with suppress(psutil.NoSuchProcess):
                    used = sum(process.memory_info().rss for process in [worker, *worker.children(recursive=True)])
                    if used > memory or time.monotonic() > deadline:
                        return "It needed over two hours, or half the machine's memory. Run `afford build` instead."
            return "The build stopped unexpectedly. The dashboard's terminal may say why." if worker.returncode else ""
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.kill()  # its labelling processes follow it
