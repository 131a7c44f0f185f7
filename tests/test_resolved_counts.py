"""`afford build --resolve-pronouns`."""

import afford
from afford import antecedents
from tests.support import counts_of, snapshot

STORIES = ["Mary opened the door. She smiled.", "Nothing.", "The soldiers crossed the river. They burned the bridge."]


def test_antecedents_count_in_the_pronouns_place_and_are_marked(tmp_path, cli, server):
    afford.build(None, tmp_path, texts=STORIES)
    plain = counts_of(tmp_path)
    assert cli("build", "--kb", tmp_path, "--resolve-pronouns")[0] == 0
    assert counts_of(tmp_path) - plain == {("Mary", "smile|ARG0"): 1, ("soldier", "burn|ARG0"): 1}
    assert plain - counts_of(tmp_path) == {("she", "smile|ARG0"): 1, ("they", "burn|ARG0"): 1}
    afford.neo4j.load(tmp_path, server.bolt, prefix="Resolved")
    with afford.load(tmp_path) as kb, afford.load(tmp_path, neo4j=server.bolt) as remote:
        assert kb.roles("soldier") == remote.roles("soldier")
        assert {row.role: row.resolved for row in kb.roles("soldier") if row.count} == {"cross|ARG0": 0, "burn|ARG0": 1}
        assert kb.examples("soldier", "burn|ARG0")[0].sentence == "They burned the bridge."
        marked = "MATCH ()-[:ARGUMENT {resolved: true}]->(w:Word) RETURN w.text AS word ORDER BY word"
        assert kb.cypher(marked) == [{"word": "Mary"}, {"word": "soldier"}]
    afford.build(None, tmp_path, resolve_pronouns=False)
    assert counts_of(tmp_path) == plain


def test_extending_resolves_only_new_documents_and_equals_one_build(tmp_path, monkeypatch):
    afford.build(None, tmp_path / "whole", texts=STORIES, resolve_pronouns=True)
    afford.build(None, tmp_path / "parts", texts=STORIES[:1], resolve_pronouns=True)
    resolved, resolve = [], antecedents._resolve
    monkeypatch.setattr(antecedents, "_resolve", lambda *rows: resolved.append(rows[0][0]["tokens"]) or resolve(*rows))
    afford.build(None, tmp_path / "parts", texts=STORIES[1:])
    assert [tokens[1] for tokens in resolved] == ["soldiers"]
    assert snapshot(tmp_path / "parts") == snapshot(tmp_path / "whole")
