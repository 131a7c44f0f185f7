"""The dashboard's guards and pure parts, which need no browser."""

import asyncio
import csv
import http.client
import io
import re
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from selectolax.lexbor import LexborHTMLParser
from streamlit.proto.BackMsg_pb2 import BackMsg

import afford
from afford.dashboard import builds, gate, rendering
from afford.dashboard.highlighting import marked
from afford.dashboard.projection import project
from afford.dashboard.settings import Settings
from afford.dashboard.spreadsheets import to_csv
from afford.dashboard.uploads import safe_name
from afford.dashboard.wording import phrase
from benchmarks.dashboard import serving

AWKWARD = st.lists(st.sampled_from([*"=+-@;,\t\r\n \"'<>&/\\.", "<b>", "</p>", "&lt;", "tea", "1", "é"])).map("".join)


@pytest.fixture(scope="module")
def port(kb_path):
    # As if left over from another Streamlit app.
    stray = {"STREAMLIT_SERVER_ADDRESS": "0.0.0.0", "STREAMLIT_SERVER_ENABLE_CORS": "false"}
    with serving("--kb", kb_path, **stray) as url:
        yield urlsplit(url).port


def answer(port, path="/", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
    with connection.getresponse() as response:
        connection.close()
        return response


def test_it_listens_on_loopback_only(port):
    sockets = [one for child in psutil.Process().children() for one in child.net_connections()]
    assert [one.laddr.ip for one in sockets if one.status == "LISTEN" and one.laddr.port == port] == ["127.0.0.1"]


def test_other_web_sites_cannot_use_it(port):
    def stream(host, origin):
        upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec_WebSocket_Version": "13"}
        return answer(port, "/_stcore/stream", Host=host, Origin=origin, Sec_WebSocket_Key="a" * 22 + "==", **upgrade)

    ours, rebound = f"localhost:{port}", f"elsewhere.example:{port}"
    assert stream(ours, f"http://{ours}").status == 101
    assert stream(rebound, f"http://{rebound}").status == answer(port, Host=rebound).status == 403
    assert [stream(ours, origin).status for origin in ("http://elsewhere.example", "http://localhost:1", "null")] == [
        403
    ] * 3
    assert "frame-ancestors 'none'" in answer(port).headers["Content-Security-Policy"]


def test_the_gate_drops_questions_about_git_and_uploads_that_memory_cannot_hold(monkeypatch):
    async def through(scope, *incoming):
        async def app(scope, receive, send):
            await send(await receive())

        inbox, outbox = asyncio.Queue(), asyncio.Queue()
        for message in incoming:
            inbox.put_nowait({"type": "websocket.receive", "bytes": message.SerializeToString()})
        await gate.Gate(app, Settings(Path()))(scope | {"headers": [(b"host", b"localhost")]}, inbox.get, outbox.put)
        return outbox.get_nowait()

    passed = asyncio.run(through({"type": "websocket"}, BackMsg(load_git_info=True), BackMsg(app_heartbeat=True)))
    assert BackMsg.FromString(passed["bytes"]) == BackMsg(app_heartbeat=True)
    monkeypatch.setattr(gate, "_SPARE_MEMORY", psutil.virtual_memory().total)
    assert asyncio.run(through({"type": "http", "method": "PUT"}, BackMsg()))["status"] == 403


@pytest.mark.parametrize(
    ("options", "on"),
    [
        ({}, (True, True)),
        ({"host": "::1"}, (True, True)),
        ({"host": "0.0.0.0"}, (False, False)),
        ({"host": ""}, (False, False)),
        ({"host": "words.example", "allow_build": True}, (True, False)),
        ({"allow_host": ["words.example"], "allow_cypher": True}, (False, True)),
    ],
)
def test_build_and_the_console_follow_who_can_visit(options, on):
    settings = Settings(Path(), **options)
    assert (settings.build_on, settings.cypher_on) == on


def test_a_bad_start_is_one_line(cli, kb_path, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = cli("dashboard", "--kb", kb_path, "--port", taken.getsockname()[1])
    assert (status, errors.count("\n"), "Try another --host or --port" in errors) == (1, 1, True)
    status, _, errors = cli("dashboard", "--kb", tmp_path / "absent", "--port", 0)
    assert (status, errors.count("\n"), "absent" in errors) == (1, 1, True)


def test_help_loads_no_web_server():
    code = "import sys, afford.cli.parser as p; p.make_parser(); print({'streamlit', 'uvicorn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@given(st.lists(AWKWARD, min_size=2, max_size=2))
def test_no_spreadsheet_finds_a_formula(texts):
    content = to_csv(texts, [texts]).decode("utf-8-sig")
    for separator in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(content, newline=""), delimiter=separator) for cell in row]
        assert [cell for cell in cells if re.match(r"\s*[=+@-]", cell)] == []
    _, row = csv.reader(io.StringIO(content, newline=""))
    assert [cell.replace("'", "") for cell in row] == [text.replace("'", "") for text in texts]


def test_numbers_stay_numbers():
    assert to_csv(["a", "b", "c"], [[-1.5, None, "x-ray"]]) == "a,b,c\r\n-1.5,,x-ray\r\n".encode("utf-8-sig")


@given(AWKWARD.map(lambda text: text.replace("\r", "")))
def test_text_never_becomes_markup(text):
    page = LexborHTMLParser(rendering.html("notice", title=text, lines=[text], links={text: f"./?{text}"}))
    assert [node.tag for node in page.css("body *")] == ["div", "h3", "p", "p", "a"]
    assert (page.css_first("h3").text(), page.css_first("a").attributes["href"]) == (text, f"./?{text}")


def test_no_template_turns_escaping_off():
    templates = [path.read_text(encoding="utf-8") for path in rendering.DATA.glob("*.html")]
    assert templates and not re.search(r"\|\s*safe|autoescape", "".join(templates))


def test_marks_follow_inflection_and_long_sentences_are_cut():
    pieces = list(marked("The Mice gave up their knives.", {"mouse": "first", "knife": "second"}, "give up"))
    assert [piece for piece in pieces if piece[1]] == [("Mice", "first"), ("gave", "verb"), ("knives", "second")]
    cut = "".join(text for text, _ in marked("word " * 9000 + "tea " + "x" * 9000, {"tea": "first"}, "sell"))
    assert cut.startswith("… ") and "tea" in cut and len(cut) < 700


def test_roles_in_plain_words():
    usuals = {"give_up|ARG0": "subject", "cut|ARG1": "object", "cut|ARG2": "with", "cut|ARGM-TMP": ""}
    assert [phrase(*pair) for pair in usuals.items()] == ["… give up", "cut …", "cut with …", "cut (when)"]


def test_the_map_keeps_words_with_the_same_roles_together():
    groups = np.arange(300) % 6
    weights = np.random.default_rng(0).random((300, 60)) * (0.1 + (np.arange(60) % 6 == groups[:, None]))
    points = project(sparse.csr_array(weights))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(300)
    assert (groups[distances.argmin(axis=1)] == groups).all()
    for count in (1, 2, 3):
        assert np.isfinite(project(sparse.csr_array((count, 4)))).all()


@given(AWKWARD | st.text(min_size=150))
def test_an_upload_stays_in_its_folder(name):
    safe = safe_name(name + ".txt")
    assert Path("folder", safe).parts == ("folder", safe) and "\\" not in safe and len(safe.encode()) <= 200
    assert safe.endswith("txt") and safe_name(name) not in ("", ".", "..")


@dataclass
class Upload:
    name: str
    content: bytes = b"The shop sells tea."
    size: int = 1

    def getvalue(self):
        return self.content


def settled(store):
    while any(build.busy for build in store.of("me")):
        time.sleep(0.1)
    return store.of("me")


def test_a_build_outlives_the_dashboard_and_keeps_files_of_one_name(tmp_path):
    first = builds.Builds(tmp_path)
    first.start("me", "two", [Upload("a.txt"), Upload("a.txt", b"The caf\xe9 sells cake.")], {"encoding": "cp1252"})
    first.close()
    second = builds.Builds(tmp_path)
    (build,) = second.of("me")
    assert (build.state, second.of("you"), second.of("")) == ("interrupted", [], [])
    second.resume(build)
    (build,) = settled(second)
    assert (build.state, build.report["documents"]) == ("done", 2)
    with afford.load(build.kb) as kb:
        assert kb.mesh("café", "cake")[0].predicate == "sell"


def test_a_failed_build_names_the_upload_and_no_path(tmp_path):
    store = builds.Builds(tmp_path)
    store.start("me", "bad", [Upload("table.csv", b"a,b\nThe shop sells tea.,The cat drinks milk.\n")], {})
    (build,) = settled(store)
    assert build.state == "failed"
    assert re.fullmatch(r"table\.csv: [^/]*name one under More options", build.problems[0])


def test_limits_on_builds(tmp_path, monkeypatch):
    store = builds.Builds(tmp_path)
    with pytest.raises(afford.AffordError, match="100 MB"):
        store.start("me", "big", [Upload("a.txt", size=60 << 20)] * 2, {})
    with pytest.raises(afford.AffordError, match="cookie"):
        store.start("", "nobody's", [Upload("a.txt")], {})
    assert list(tmp_path.iterdir()) == []
    monkeypatch.setattr(builds, "_SECONDS", 0)
    monkeypatch.setattr(builds, "MOST_BUILDS", 1)
    store.start("me", "slow", [Upload("a.txt")], {})
    assert "over two hours" in settled(store)[0].problems[0]
    with pytest.raises(afford.AffordError, match="Delete one first"):
        store.start("me", "another", [Upload("a.txt")], {})


def test_cancelling_a_build_leaves_nothing(tmp_path):
    store = builds.Builds(tmp_path)
    store.start("me", "unwanted", [Upload("a.txt")], {})
    while store.of("me")[0].state == "waiting":
        time.sleep(0.02)
    store.delete(store.of("me")[0])
    store.close()
    assert list(tmp_path.glob("*/*")) == []
