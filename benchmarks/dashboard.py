"""How long each interaction with the dashboard takes in a real browser, and whether ten visitors can share it.

python -m benchmarks.dashboard [--kb DIR]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
WORDS = "tea knife king river letter ship teacher bread window soldier".split()
VERBS = "paint drink build write carry sell open teach throw make".split()
VISITORS = 10


def chromium_path():
    names = (os.environ.get("AFFORD_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=[*QUIET.split(), "--disable-sync"])


@contextmanager
def serving(*options, **environment):
    """The real command, on a free port. Yields its address."""
    command = [sys.executable, "-m", "afford", "dashboard", "--json", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()


# From the key press or click to the frame after the answer is in the page, by the browser's own clock.
_STOPWATCH = """([selector, text]) => {
    window.lap = new Promise((resolve, reject) => {
        let start;
        for (const name of ["keydown", "pointerdown"]) addEventListener(name, () => start ??= performance.now(), true);
        const check = () => {
            const failure = document.querySelector(".notice[role=status], [data-testid=stException]");
            if (start && failure) reject(new Error(failure.textContent));
            else if (start && [...document.querySelectorAll(selector)].some(e => e.textContent.includes(text)))
                requestAnimationFrame(() => resolve(performance.now() - start));
            else setTimeout(check, 5);
        };
        check();
        setTimeout(() => reject(new Error(`no ${text} in ${selector}`)), 60000);
    });
}"""


def typing(label, text, selector, expected=None, key="Enter"):
    def step(page):
        page.get_by_role("textbox", name=label, exact=True).fill(text)
        page.evaluate(_STOPWATCH, [selector, expected or text])
        return lambda: page.keyboard.press(key)

    return step


def clicking(target, selector, expected=""):
    def step(page):
        box = page.locator(target).first.bounding_box()
        page.evaluate(_STOPWATCH, [selector, expected])
        return lambda: page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    return step


def opening(title, selector):
    return clicking(f"nav a:text-is('{title}')", selector)


def tour(number):
    """A step gets a page ready, and returns the press to time. Each round asks about other words, so none is cached."""
    word, verb = WORDS[number % len(WORDS)], VERBS[number % len(VERBS)]
    return {
        "Mesh: type a word": typing("Second word", word, ".end.second"),
        "Mesh: click a verb for its reasons": clicking(".join:nth-of-type(5) .plate", ".join:nth-of-type(5).chosen"),
        "Mesh: any role": clicking("text=Any role", ".tools pre", "whichever role"),
        "Word: open": opening("Word", ".nearest"),
        "Word: type a word": typing("Word", word, ".lead h2"),
        "Verb: open": opening("Verb", ".card > h3 + .ranking"),
        "Verb: type a verb": typing("Verb", verb, ".lead h2"),
        "Compare: open": opening("Compare", ".diverging"),
        "Compare: type a word": typing("Second word", word, ".lead h2"),
        "Map: open": opening("Map", "canvas[data-zoom]"),
        "Map: find a word": typing("Find a word", word, ".found:has(+ .map canvas[data-zoom])"),
        "Read: open": opening("Read", ".stave"),
        "Read: 26 new words": typing(
            "English text",
            f"The {word} stood near the old house. A woman saw it and called her son. "
            "He ran across the field, but he could not reach it.",
            ".passage",
            f"The {word}",
            "Control+Enter",
        ),
        "Build: open": opening("Build", "[data-testid=stFileUploader]"),
        "Cypher: open, with its picture": opening("Cypher", ".graph"),
        "Cypher: run a statement": typing(
            "Statement",
            f"MATCH (:Word {{text: '{word}'}})-[f:FILLS]->(r:Role) RETURN r.name AS role_of_{word} LIMIT 100",
            ".sheet th",
            word,
            "Control+Enter",
        ),
        "Mesh: open": opening("Mesh", ".mesh"),
    }


def arrive(browser, url):
    page = browser.new_context(viewport={"width": 1366, "height": 860}).new_page()
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_selector(".mesh")
    return page


def walk(pages, first):
    """Each step is made ready on every page, then set off on all before any is waited for. Errors raise."""
    tours = [tour(first + number) for number in range(len(pages))]
    times = {}
    for name in tours[0]:
        for press in [steps[name](page) for page, steps in zip(pages, tours, strict=True)]:
            press()
        times[name] = [page.evaluate("window.lap") for page in pages]
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", help="default: the starter graph")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    started = time.monotonic()
    kb = ["--kb", options.kb] if options.kb else []
    with tempfile.TemporaryDirectory() as home, serving(*kb, AFFORD_HOME=home) as url, chromium() as browser:
        page = arrive(browser, url)
        print(f"From the command to the first answer: {time.monotonic() - started:.1f} s\n")
        first, *later = (walk([page], number) for number in range(1 + options.rounds))
        crowd = walk([page, *(arrive(browser, url) for _ in range(VISITORS - 1))], 0)
    print(f"| Interaction | First time, ms | Then, median | {VISITORS} at once, median |\n|---|--:|--:|--:|")
    for name, (cold,) in first.items():
        warm = statistics.median(times[name][0] for times in later)
        print(f"| {name} | {cold:,.0f} | {warm:,.0f} | {statistics.median(crowd[name]):,.0f} |")
    print(f"\n{VISITORS} visitors made {VISITORS * len(crowd)} interactions with no error.")


if __name__ == "__main__":
    main()
