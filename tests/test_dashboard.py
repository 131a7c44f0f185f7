"""Every page, in headless Chromium, served by the real command."""

import csv
import io
import json
import os
import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

import afford
from afford.graph_schema.homes import servers_folder
from benchmarks.dashboard import chromium, chromium_path, serving
from tests.support import EXAMPLES, ROOT, snapshot, write

expect.set_options(timeout=90_000)
MARKUP = "<img src=x onerror=alert(1)> [a](b) **bold** $x^2$ :smile: :red[c] {{ 7*7 }}"


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The dashboard was not tested in a browser: install Chromium, or name one in AFFORD_CHROMIUM.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def other_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("other")
    text = f"The cook spilled the tea near {MARKUP}. " + "The cook spilled tea. " * 8 + "Guests drink tea."
    afford.build([write(folder / "a.jsonl", json.dumps({"title": f"={MARKUP}", "text": text}))], folder / "kitchen")
    return folder / "kitchen"


@pytest.fixture(scope="module")
def url(browser, kb_path, other_path):
    with serving("--kb", kb_path, "--against", other_path) as address:
        yield address


@pytest.fixture
def visit(browser, tmp_path_factory):
    """Opens a page as a new visitor. No page may fail, reach outside, or show a path of this machine."""
    pages, faults = [], []

    def check_frame(frame):
        faults.extend(folder for folder in (ROOT, tmp_path_factory.getbasetemp()) if bytes(folder) + b"/" in frame)

    def open_page(address, **parameters):
        page = browser.new_context(viewport={"width": 1366, "height": 860}).new_page()
        page.set_default_timeout(90_000)
        ours = re.compile(rf"data:|(blob:)?http://{urlsplit(address).netloc}/")
        page.on("request", lambda request: ours.match(request.url) or faults.append(request.url))
        page.on("websocket", lambda stream: stream.on("framereceived", check_frame))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(f"{address}?{urlencode(parameters)}" if parameters else address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert faults == []


def enter(page, label, text, key="Enter"):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press(key)


def download(page, within=".foot"):
    with page.expect_download() as started:
        page.locator(within).get_by_text("Download CSV").first.click()
    return list(csv.DictReader(io.StringIO(started.value.path().read_text(encoding="utf-8-sig"))))


def expect_verbs(page, rows):
    expect(page.locator(".join .verb")).to_have_text([row.predicate.replace("_", " ") for row in rows])


def test_mesh_opens_on_an_example_and_explains_each_verb(visit, url, kb):
    page = visit(url)
    expect_verbs(page, kb.mesh("doctor", "patient"))
    enter(page, "First word", "Shops")
    enter(page, "Second word", "tea")
    rows = kb.why("shop", "tea")
    expect_verbs(page, rows)
    expect(page.locator(".reasons")).to_contain_text("shop as the subject of sell ARG0")
    marks = page.locator(".reasons blockquote").first.locator("mark")
    assert sorted(marks.evaluate_all("marks => marks.map(mark => mark.className)")) == ["first", "second", "verb"]
    dashed = [not side.count for row in rows for side in (row.first, row.second)]
    assert page.locator(".strand").evaluate_all("all => all.map(one => one.matches('.inferred'))") == dashed
    lent, side = next((row, side) for row in rows for side in (row.first, row.second) if side.lenders)
    page.locator(".join .plate").nth(rows.index(lent)).click()
    expect(page.locator(".reasons")).to_contain_text(f"Never seen. Inferred from {side.lenders[0].word}")
    assert [(row["predicate"], float(row["score"])) for row in download(page)] == [(r.predicate, r.score) for r in rows]
    expect(visit(page.url).locator(".reasons h3")).to_have_text(f"Why {lent.predicate}?")


def test_roles_can_be_chosen_and_the_shown_cypher_gives_the_same_answer(visit, url, kb):
    page = visit(url, first="tea", second="tea")
    page.get_by_role("combobox", name="The first word is").click()
    page.get_by_role("option", name="(ARG1)").click()
    expect_verbs(page, kb.mesh("tea", "tea", roles=("ARG1", "ARG1")))
    page.reload()
    expect_verbs(page, kb.mesh("tea", "tea", roles=("ARG1", "ARG1")))
    enter(page, "First word", "knife")
    enter(page, "Second word", "bread")
    page.get_by_text("Any role", exact=True).click()
    rows = kb.mesh("knife", "bread", any_role=True)
    expect_verbs(page, rows)
    expect(page.locator(".reasons")).to_contain_text(f"knife in {rows[0].predicate} with …")
    page.get_by_text("Show the Cypher").click()
    expect(page.get_by_text("Open in Neo4j Browser")).to_have_count(0)
    page.get_by_text("Edit in the console").click()
    expect(page.locator(".sheet td:first-child")).to_have_text([row.predicate for row in rows])


def test_unknown_words_and_empty_results_are_explained(visit, url, kb):
    page = visit(url, first="shpo", second="tea")
    expect(page.locator(".notice")).to_contain_text("“shpo” is not in this knowledge base")
    page.locator(".notice").get_by_text("shop", exact=True).click()
    expect_verbs(page, kb.mesh("shop", "tea"))
    page.get_by_role("combobox", name="The second word is").click()
    page.get_by_role("option", name="(ARG4)").click()
    expect(page.locator(".notice")).to_contain_text("No verb joins “shop” and “tea” in these roles")
    page.get_by_text("Try any role").click()
    expect_verbs(page, kb.mesh("shop", "tea", any_role=True))


def test_word_and_verb_link_to_each_other_and_back(visit, url, kb):
    page = visit(url, first="shop", second="tea")
    page.locator(".end.second").click()
    expect(page.locator(".lead h2")).to_have_text("tea")
    page.get_by_text("Compare it").click()
    expect(page.locator(".lead h2")).to_have_text(f"tea and {kb.similar('tea')[0].word}")
    page.go_back()
    expect(page.locator(".lead h2")).to_have_text("tea")
    for table, basis in zip(page.locator(".nearest").all(), ("roles", "vectors"), strict=True):
        expect(table.locator("td:first-child")).to_have_text([row.word for row in kb.similar("tea", by=basis)])
    assert [row["role"] for row in download(page)] == [row.role for row in kb.roles("tea")]
    role = next(row.role for row in kb.roles("tea") if row.count and row.role.endswith("|ARG1"))
    row = page.locator(".card", has_text="What happens to it").locator("tr:has(.count)").first
    row.locator(".count").click()
    expect(page.locator(".drawer blockquote")).to_have_count(len(kb.examples("tea", role)))
    page.get_by_label("Close").click()
    row.locator(".term").click()
    expect(page.locator(".lead h2")).to_have_text(role.removesuffix("|ARG1").replace("_", " "))
    enter(page, "Verb", "sold")
    sellers = page.locator(".card", has_text="Who or what does it").locator("td:first-child")
    expect(sellers).to_have_text([row.word for row in kb.fillers("sell|ARG0", 8)])
    sellers.get_by_text("shop", exact=True).click()
    expect(page.locator(".lead h2")).to_have_text("shop")
    page.go_back()
    expect(page.get_by_role("textbox", name="Verb")).to_have_value("sold")
    enter(page, "Verb", "cuts")
    enter(page, "Followed by", "with")
    expect(page.locator(".ranking td .term")).to_have_text([row.word for row in kb.fillers("cut with", 24)])
    enter(page, "Followed by", "|despite")
    expect(page.locator(".notice")).to_contain_text("Nothing was found for “cut despite”")


def test_compare_two_words_and_two_knowledge_bases(visit, url, kb, other_path):
    def table(rows):
        return [(row.group, row.role, row.score) for row in rows]

    def downloaded():
        return [(row["group"], row["role"], float(row["score"])) for row in download(page)]

    page = visit(url + "compare", left="tea", right="bread")
    expect(page.locator(".lead")).to_contain_text(f"cosine of {kb.similarity('tea', 'bread', by='roles'):.2f}")
    assert downloaded() == table(kb.compare("tea", "bread", 12))
    page.get_by_text("here and in kitchen").click()
    expect(page.locator(".card", has_text="More typical of kitchen").locator("tr").first).to_contain_text("spill …")
    assert downloaded() == table(kb.compare("tea", top=12, against=other_path))
    enter(page, "Word", "doctor")
    expect(page.locator(".notice")).to_contain_text("“doctor” is not in kitchen")


def test_map_zooms_finds_and_links(visit, url, kb):
    page = visit(url + "word", word="bread")
    page.get_by_text("Find it on the map").click()
    expect(page.locator(".found")).to_contain_text("bread is nearest to")
    page.get_by_label("Show all").click()
    canvas = page.locator("canvas")
    expect(canvas).to_have_attribute("data-zoom", "1")
    page.get_by_label("Zoom in").click()
    expect(canvas).to_have_attribute("data-zoom", "1.6")
    assert {row["word"] for row in download(page)} == {row.word for row in kb.words(None) if row.count}
    enter(page, "Find a word", "Teas")
    expect(page.locator(".found")).to_contain_text(f"tea is nearest to {kb.similar('tea')[0].word}")
    expect(canvas).to_have_attribute("data-zoom", re.compile("."))
    canvas.click()  # the word that was found is in the middle
    expect(page.locator(".lead h2")).to_have_text("tea")


def test_read_shows_roles_pronouns_and_focus(visit, url, kb):
    page = visit(url + "read")
    expect(page.locator("ruby").first).to_contain_text("She")
    text = f"The farmer fed the horses. He did not sell them. {MARKUP}"
    enter(page, "English text", text, "Control+Enter")
    expect(page.locator(".event").nth(1).locator(".verb")).to_have_text("sellnot sell")
    expect(page.locator(".event").first.locator(".first")).to_contain_text("The farmer who or what does it ARG0")
    trace = afford.trace(text, kb)
    assert any(pronoun.antecedent for pronoun in trace.pronouns)
    expect(page.locator("rt")).to_have_text(
        [one.antecedent.text if one.antecedent else "nothing" for one in trace.pronouns]
    )
    expect(page.locator(".passage")).to_contain_text(MARKUP)
    steps = trace.steps
    shown = page.locator(".stave .actor", has_text="farmer").first.locator(".level")
    levels = shown.evaluate_all("cells => cells.map(cell => cell.title)")
    assert levels[:8] == [f"{step.actor.get('farmer', 0):.2f}" for step in steps[:8]] != ["0.00"] * 8
    assert len(download(page)) == sum(len(step.actor) + len(step.discourse) for step in steps)
    enter(page, "English text", "Tea. " * 601, "Control+Enter")
    expect(page.locator(".notice")).to_contain_text("Paste up to 3,000 characters")


def test_console_draws_tabulates_and_refuses(visit, url):
    page = visit(url + "cypher")
    expect(page.locator(".graph .Word text")).to_have_text(["doctor", "patient"])
    page.locator(".catalogue a", has_text="Which words fill a role?").click()
    expect(page.locator(".sheet th").first).to_have_text("word")
    page.get_by_role("textbox", name="Statement").fill("COPY (RETURN 1) TO 'out.csv'")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".notice")).to_contain_text("COPY reaches files or URLs")
    enter(page, "Statement", "UNWIND range(1, 1001) AS n RETURN n", "Control+Enter")
    expect(page.locator(".foot")).to_contain_text("The first 1,000 rows: there are more")


def test_text_from_a_corpus_or_an_address_stays_text(visit, url):
    page = visit(url + "word", kb="2", word="tea", role="spill|ARG1")
    expect(page.locator(".drawer")).to_contain_text(f"The cook spilled the tea near {MARKUP}.")
    assert {row["title"] for row in download(page, ".drawer")} == {f"'={MARKUP}"}
    enter(page, "Word", MARKUP)
    expect(page.locator(".notice h3")).to_have_text(f"“{MARKUP}” is not in this knowledge base")
    page.locator("nav").get_by_text("Cypher").click()
    enter(page, "Statement", f"MATCH (d:Document) RETURN d.title AS `{MARKUP}`", "Control+Enter")
    expect(page.locator(".sheet :is(th, td)")).to_have_text([MARKUP, f"={MARKUP}"])


def test_build_survives_a_reload_and_belongs_to_one_visitor(visit, url, kb_path):
    before = snapshot(kb_path)
    page = visit(url + "build")
    files = {"../../farm.txt": (EXAMPLES / "the-farm.txt").read_bytes(), "latin.txt": b"The caf\xe9 sells tea."}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    )
    page.get_by_role("textbox", name="Name").fill(MARKUP[:60])
    expect(page.get_by_text("latin.txt")).to_be_visible()
    page.get_by_role("button", name="Build").click()
    expect(page.locator(".build h3")).to_have_text(MARKUP[:60])
    page.reload()
    expect(page.locator(".build.done")).to_contain_text("1 document,")
    expect(page.locator(".build .aside")).to_have_text(re.compile(r"^latin.txt: .*choose an Encoding"))
    page.get_by_text("Explore it").click()
    expect(page.locator(".shelf summary")).to_contain_text(MARKUP[:60])
    expect(page.locator(".reasons cite").first).to_have_text("farm")
    page.locator("nav").get_by_text("Word").click()
    enter(page, "Word", "doctor")
    expect(page.locator(".notice, .aside")).to_contain_text(re.compile("“doctor” (is|was) not"))

    stranger = visit(page.url)
    expect(stranger.locator(".notice")).to_contain_text("That knowledge base is not here")
    assert "onerror" not in stranger.content()

    page.locator("nav").get_by_text("Build").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete it and its text").click()
    expect(page.get_by_text("From your files to a knowledge base")).to_be_visible()
    assert list(servers_folder().with_name("dashboard").glob("*/*")) == []
    assert snapshot(kb_path) == before


def test_the_starter_graph_served_to_others_has_no_build_or_console(visit):
    with serving("--allow-host", "words.example") as address, afford.load() as starter:
        (unseen,) = starter.cypher(
            "MATCH (w:Word {count: 0})-[:FILLS]->(:Role {arg: 'ARG1'}) RETURN w.text AS text LIMIT 1"
        )
        page = visit(address)
        expect(page.locator(".reasons")).to_contain_text("This knowledge base keeps no sentences")
        enter(page, "First word", unseen["text"])
        enter(page, "Second word", unseen["text"])
        page.get_by_role("combobox", name="The first word is").click()
        page.get_by_role("option", name="(ARG1)").click()
        expect(page.locator(".aside")).to_contain_text(f"“{unseen['text']}” was not counted in this text")
        page.goto(address + "cypher?query=RETURN+1")
        expect(page.locator(".notice")).to_contain_text("Cypher is off here")
        expect(page.locator("nav a").last).not_to_have_text(re.compile("Build|Cypher"))
        page.goto(address + "build")
        expect(page.locator(".notice")).to_contain_text("Build is off here")
        assert page.request.put(address + "_stcore/upload_file/a/b").text() == "Uploads are off."


@contextmanager
def relay(target):
    """A way to the tests' Neo4j that can be cut, as other tests need the server. Yields a port and a switch."""
    sockets, is_open = [], [True]

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            sockets.append(self.request)
            if is_open[0]:
                with socket.create_connection(("127.0.0.1", target)) as onward:
                    threading.Thread(target=pump, args=(onward, self.request), daemon=True).start()
                    pump(self.request, onward)

    def switch(on):
        is_open[0] = on
        for one in [] if on else sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield listener.server_address[1], switch
        finally:
            switch(False)
            listener.shutdown()


def test_mesh_and_cypher_on_a_neo4j_that_goes_away_and_comes_back(visit, server, kb):
    with relay(urlsplit(server.bolt).port) as (port, switch):
        options = "--neo4j", f"bolt://127.0.0.1:{port}", "--prefix", "", "--neo4j-browser", server.browser
        with serving(*options, NEO4J_PASSWORD=server.password) as address:
            page = visit(address, first="shop", second="tea")
            expect_verbs(page, kb.mesh("shop", "tea"))
            link = page.get_by_text("Open in Neo4j Browser").get_attribute("href")
            assert link.startswith(f"{server.browser}?cmd=edit&arg=")
            (cypher,) = parse_qs(urlsplit(link).query)["arg"]
            assert [row["score"] for row in kb.cypher(cypher)] == [row.score for row in kb.mesh("shop", "tea")]

            switch(False)
            enter(page, "Second word", "bread")
            expect(page.locator(".notice")).to_contain_text("The knowledge base is not answering")
            switch(True)
            expect_verbs(page, kb.mesh("shop", "bread"))

            page = visit(address + "cypher", query="MATCH p = (:Word {text: 'tea'})-[:FILLS]->() RETURN p LIMIT 3")
            expect(page.locator(".graph .Word text")).to_have_text("tea")
            expect(page.locator(".graph line")).to_have_count(3)
            enter(page, "Statement", "MATCH (w:Word) DETACH DELETE w", "Control+Enter")
            expect(page.locator(".notice")).to_contain_text("changes the graph")
