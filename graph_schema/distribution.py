"""Fetch Neo4j from Maven Central, and a Java to run it, once. Neo4j is GPL, so it is never shipped."""

from __future__ import annotations

import asyncio
import os
import re
import shutil
import subprocess
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from filelock import FileLock

from afford.store.errors import AffordError
from afford.store.places import cache_folder

VERSION = "5.26.30"
_SERVER, _BROWSER = f"org.neo4j:neo4j:{VERSION}", "org.neo4j.client:neo4j-browser:5.24.0"
_JAVA_VERSIONS = ("17", "21")


def _cached(name: str, fetch: Callable[[Path], None], what: str, remedy: str) -> Path:
    folder = cache_folder() / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder() / f"{name}.lock"):
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            try:
                fetch(folder)
            except Exception as error:  # each client has errors of its own
                cause = " ".join(str(error).split())[:200]
                raise AffordError(
                    f"Could not download {what} ({cause}). Check your network or proxy, {remedy}."
                ) from error
            (folder / "complete").touch()
    return folder


def neo4j_folder() -> Path:
    """Holds the server's jars in lib/, and Neo4j Browser in browser/."""
    remedy = "or load into a server of your own with `afford neo4j load`"
    return _cached(f"neo4j-{VERSION}", _fetch_neo4j, "Neo4j from Maven Central", remedy)


def _fetch_neo4j(folder: Path) -> None:
    import jgo

    (folder / "lib").mkdir(parents=True)
    for jar in jgo.build(_SERVER, cache_dir=folder / "jgo").all_jars:
        shutil.copyfile(jar, folder / "lib" / jar.name)
    (browser,) = jgo.build(_BROWSER, cache_dir=folder / "jgo").all_jars
    with zipfile.ZipFile(browser) as archive:
        archive.extractall(folder, [name for name in archive.namelist() if name.startswith("browser/")])
    shutil.rmtree(folder / "jgo")


def java() -> str:
    """The user's own if Neo4j runs on it, and otherwise conda-forge's OpenJDK."""
    home = os.environ.get("JAVA_HOME")
    for candidate in (home and shutil.which("java", path=Path(home, "bin")), shutil.which("java")):
        if candidate and _major_version(candidate) in _JAVA_VERSIONS:
            return candidate
    folder = _cached("java-21", _fetch_java, "Java from conda-forge", "or install Java 17 or 21")
    return str(next(path for path in folder.glob("**/jvm/bin/java*") if path.stem == "java"))


@cache
def _major_version(program: str) -> str:
    banner = subprocess.run([program, "-version"], capture_output=True, text=True, check=False).stderr
    match = re.search(r'version "(\d+)', banner)
    return match[1] if match else ""


def _fetch_java(folder: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    async def install() -> None:
        records = await rattler.solve(["conda-forge"], ["openjdk=21"], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, folder, show_progress=False)

    # In a thread, because a notebook already runs an event loop in this one.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, install()).result()
