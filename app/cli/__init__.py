"""The command line: a thin layer over the Python API, name for name."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

from afford.cli.output import printable
from afford.cli.parser import make_parser
from afford.store.errors import AffordError


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = make_parser().parse_args(arguments)
    try:
        options.run(options)
        sys.stdout.flush()
    except AffordError as error:
        for line in str(error).split("\n"):
            print(f"afford: {printable(line)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("afford: interrupted. The same command will go on from here.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0
