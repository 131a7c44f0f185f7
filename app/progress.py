"""Progress bars on standard error, and the time that each stage took."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Called with the stage's name, the amount done, and the whole amount if it is known.
Listener = Callable[[str, int, int | None], object]


class Progress:
    def __init__(self, shown: bool | Listener, log_every: int = 30) -> None:
        self._log_every = log_every
        self._listener = shown if callable(shown) else lambda stage, done, total: None
        self._shown = bool(shown) and not callable(shown)
        self.seconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str, total: int | None = None, unit: str = " rows") -> Iterator[Callable[[int], object]]:
        """Yields a function to call with each amount done."""
        from tqdm import tqdm

        started = time.monotonic()
        terminal = sys.stderr is not None and sys.stderr.isatty()
        # A log gets a line every so many seconds, and so none from a short run.
        delay, interval = (0, 0.2) if terminal else (self._log_every, self._log_every)
        with tqdm(
            desc=name,
            total=total or None,
            unit=unit,
            unit_scale=True,
            disable=not self._shown,
            delay=delay,
            mininterval=interval,
            maxinterval=60,
            smoothing=0.05,
            leave=not terminal,
            bar_format="{desc}…" if total is None else None,
        ) as bar:
            done = 0

            def advance(amount: int) -> None:
                nonlocal done
                # A total may be an estimate, and tqdm drops the bar once it is passed.
                amount = min(amount, total - done) if total else amount
                done += amount
                bar.update(amount)
                self._listener(name, done, total)

            advance(0)
            yield advance
        self.seconds[name] = round(time.monotonic() - started, 2)
