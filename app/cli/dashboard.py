"""`afford dashboard`."""

from __future__ import annotations

from afford.cli.commands import Commands


def add(commands: Commands) -> None:
    pass
