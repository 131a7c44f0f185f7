"""Builds that are killed, starved or damaged."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

import afford
from afford.store.folder import writing
from tests.support import AFFORD, EXAMPLES, free_ports, run, snapshot, tables_of, write, write_corpus


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """A knowledge base, a corpus to add to it, and the tables and time of an undisturbed build."""
    folder = tmp_path_factory.mktemp("job")
    corpus = write_corpus(folder / "corpus.jsonl", 220)
    afford.build(EXAMPLES, folder / "before")
    shutil.copytree(folder / "before", folder / "after")
    started = time.monotonic()
    assert run("build", corpus, "--kb", folder / "after", "--workers", 2).returncode == 0
    return folder / "before", corpus, snapshot(folder / "after"), time.monotonic() - started


@pytest.fixture
def base(job, tmp_path):
    return shutil.copytree(job[0], tmp_path / "kb")


@contextmanager
def started(*command):
    process = psutil.Popen(
        list(map(str, command)),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell makes its background jobs, and so their children, ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def building(corpus, kb, *options):
    return started(*AFFORD, "build", corpus, "--kb", kb, "--workers", 2, *options)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def shards(kb):
    return set(kb.glob("pending/*.parquet"))


def documents(kb):
    with afford.load(kb) as opened:
        assert opened.mesh("shop", "tea")[0].predicate == "sell"
        return opened.info().documents


def test_killed_at_random_moments(job, base):
    _, corpus, expected, seconds = job
    rng = random.Random(0)
    stages = ["builds/draft", "builds/draft/frames.parquet", "builds/draft/weights.parquet", "builds/draft/.graph*"]
    for stage in [None] * 4 + stages:
        with building(corpus, base) as process:
            if stage:
                shutil.rmtree(base / "builds" / "draft", ignore_errors=True)
                wait_until(lambda stage=stage, process=process: any(base.glob(stage)) or process.poll() is not None)
            time.sleep(rng.uniform(0, 0.05 if stage else seconds / 2))
        assert documents(base) in (3, 223)
    assert run("build", corpus, "--kb", base).returncode == 0
    assert snapshot(base) == expected
    assert sorted(path.name for path in base.iterdir()) == [".afford", ".lock", "builds", "manifest.json"]


def test_ctrl_c_keeps_the_labelling_done(job, base):
    _, corpus, expected, _ = job
    with building(corpus, base) as process:
        wait_until(lambda: shards(base))
        assert documents(base) == 3
        with pytest.raises(afford.AffordError, match="Another afford process"):
            afford.build(EXAMPLES, base)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read().count("\n") == 1
    done = shards(base)
    afford.build(EXAMPLES, base, min_count=0)
    assert shards(base) == done, "another build must not throw the interrupted one's work away"
    write(next(iter(done)).with_name("damaged.parquet"), "junk")
    with building(corpus, base) as process:
        wait_until(lambda: (base / "builds" / "draft").exists())
        assert done <= shards(base)
        assert process.wait(60) == 0
    assert snapshot(base) == expected


def test_a_killed_worker_is_replaced(job, base):
    with building(job[1], base) as process:
        wait_until(lambda: shards(base))
        max(process.children(), key=lambda child: child.memory_info().rss).kill()
        assert process.wait(120) == 0
    assert snapshot(base) == job[2]


def test_workers_do_not_outlive_a_killed_build(job, base):
    with building(job[1], base) as process:
        wait_until(lambda: shards(base))
        children = process.children()
        process.kill()
        wait_until(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children))
    assert len(children) >= 2


def test_a_full_disk_at_each_stage(job, base):
    _, corpus, expected, _ = job
    for limit in (5_000, 150_000, 1_500_000):  # stops a shard, a table, and the graph

        def shrink(limit=limit):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        result = run("build", corpus, "--kb", base, preexec_fn=shrink)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
        assert "Could not write" in result.stderr
        assert documents(base) == 3
    afford.build(corpus, base)
    assert snapshot(base) == expected


def test_a_cluster_that_loses_a_worker(job, base):
    from distributed import Client

    (port,) = free_ports(1)
    address, dask = f"tcp://127.0.0.1:{port}", [AFFORD[0], "-m", "dask"]
    worker = [
        *dask,
        "worker",
        address,
        "--host",
        "127.0.0.1",
        "--nthreads",
        1,
        "--no-nanny",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    scheduler = [
        *dask,
        "scheduler",
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with started(*scheduler), started(*worker) as doomed, started(*worker):
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        with building(job[1], base, "--scheduler", address) as process:
            wait_until(lambda: shards(base))
            doomed.kill()
            assert not process.children()
            assert process.wait(120) == 0, process.stderr.read()
    assert snapshot(base) == job[2]


def test_a_second_writer_is_refused_in_one_process_too(base):
    with writing(base), pytest.raises(afford.AffordError, match="Another afford process"):
        afford.remove(EXAMPLES, base)


def scribble(path):
    data = bytearray(path.read_bytes())
    middle = slice(len(data) // 5, len(data) // 2)
    data[middle] = bytes(byte ^ 0x55 for byte in data[middle])
    path.write_bytes(data)


@pytest.mark.parametrize("damage", [scribble, os.remove, lambda path: os.truncate(path, 5000)])
@pytest.mark.parametrize("name", ["graph.lbug", "graph.edges"])
def test_a_damaged_graph_is_rebuilt(base, damage, name):
    def answers():
        with afford.load(base) as kb:
            return kb.mesh("shop", "tea"), kb.matrix(row.word for row in kb.words(None)).weights.toarray().tolist()

    before = answers()
    damage(tables_of(base).folder / name)
    assert answers() == before


def test_a_users_checkpoint_does_not_lock_others_out(base):
    with afford.load(base) as kb, suppress(afford.AffordError):
        kb.cypher("CHECKPOINT")
    assert documents(base) == 3


def test_a_graph_from_another_engine_version_is_rebuilt(base):
    stamp = tables_of(base).folder / "graph.json"
    write(stamp, json.dumps(json.loads(stamp.read_text()) | {"engine": ["0.1.0", 1]}))
    assert documents(base) == 3
    assert "0.1.0" not in stamp.read_text()


def test_damaged_tables_name_their_remedy(base, tmp_path):
    scribble(tables_of(base).path("weights"))
    with afford.load(base) as kb, pytest.raises(afford.AffordError, match=r"weights\.parquet is damaged.*no input"):
        kb.export("npz", tmp_path / "a.npz")
    afford.build([], base)
    scribble(tables_of(base).path("frames"))
    with pytest.raises(afford.AffordError, match=r"frames\.parquet is damaged.*backup"):
        afford.build(["The cat eats fish."], base)
    assert documents(base) == 3


@pytest.mark.parametrize(
    ("content", "cause"), [('{"format": 99}', "Upgrade afford"), ('{"form', "damaged"), (None, "manifest|no finished")]
)
def test_a_newer_damaged_or_lost_manifest_costs_no_table(base, content, cause):
    frames = tables_of(base).path("frames")
    write(base / "manifest.json", content) if content else (base / "manifest.json").unlink()
    for action in (lambda: afford.load(base), lambda: afford.build(EXAMPLES, base)):
        with pytest.raises(afford.AffordError, match=cause):
            action()
    assert frames.exists()
