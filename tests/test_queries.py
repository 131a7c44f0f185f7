"""Every question, on both engines."""

import json
import re
import shutil
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ladybug
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

import afford
from afford import asking, queries
from afford.graph_schema import embedded_loading
from afford.queries.contrast import log_likelihood
from tests import reference
from tests.support import tables_of

CATALOGUE = sorted(path.stem for path in Path(queries.__file__).parent.glob("*.cypher"))
VARIATIONS = [
    {},
    {"top": 1000, "everything": True},
    {"word1": "tea", "word2": "tea", "arg1": "ARG1", "arg2": "ARG1", "top": 1000},
    {"word1": "smuggler", "word2": "gem", "word": "gem"},  # two verbs tie
    {"word": "knife", "role": "cut|ARGM-MNR", "roles": ["cut|ARGM-MNR", "cut|ARG2", "cut|ARG3"], "preposition": "with"},
    {"word1": "O'Brien", "word": "null", "verb": "'}) RETURN 1 //"},
]


def example_parameters(name):
    """Those in the file's own `:param` comment."""
    match = re.search(r":param (\{.*\})", queries.text(name))
    return json.loads(re.sub(r"(\w+): ", r'"\1": ', match[1]).replace("'", '"')) if match else {}


def with_lists_sorted(rows):
    return [{row["word"]: sorted(zip(row["roles"], row["counts"], row["weights"], strict=True))} for row in rows]


@pytest.mark.parametrize("name", CATALOGUE)
def test_both_engines_give_the_same_rows(name, kb, remote):
    example = example_parameters(name)
    answers = []
    for variation in VARIATIONS:
        parameters = {key: variation.get(key, value) for key, value in example.items()}
        ours, theirs = (engine.cypher(queries.text(name), **parameters) for engine in (kb, remote))
        if name == "edges":
            ours, theirs = map(with_lists_sorted, (ours, theirs))
        answers.append(ours)
        assert [row for row in theirs if not row.get("prefix")] == answers[-1], parameters
    # This graph has no resolved pronouns; test_resolved_counts.py runs that query on both engines.
    assert answers[0] or name == "resolved", "the documented example finds nothing"


@pytest.fixture(scope="module")
def vectors(kb_path):
    weights = defaultdict(dict)
    for row in tables_of(kb_path).read("weights").to_pylist():
        weights[row["word"]][row["role"]] = row["weight"]
    return weights


@given(st.data())
def test_mesh_equals_algorithm_1(kb, remote, vectors, data):
    common = st.sampled_from(sorted(word for word in vectors if len(vectors[word]) > 12))
    label = st.sampled_from(["ARG0", "ARG1", "ARG1", "ARG2"])
    first, second, arg1, arg2 = data.draw(st.tuples(common, common, label, label))
    for engine in (kb, remote):
        found = [(row.predicate, row.score) for row in engine.mesh(first, second, None, roles=(arg1, arg2))]
        assert found == reference.algorithm_1(vectors, first, second, arg1, arg2)


def test_matrix_holds_each_words_weights(either, vectors):
    found = either.matrix(["tea", "no such word", "null", "tea"])
    assert (found.words, found.roles) == (["tea", "no such word", "null"], sorted(vectors["tea"] | vectors["null"]))
    expected = [[vectors.get(word, {}).get(role, 0) for role in found.roles] for word in found.words]
    assert found.weights.toarray().tolist() == expected
    assert found.counts[[0]].sum() == next(row.count for row in either.words(None) if row.word == "tea")
    assert either.matrix([]).weights.shape == (0, 0)


def test_recorded_cypher_gives_the_same_rows(either):
    with either.recording() as statements:
        rows = either.verb("sold")
    either.roles("tea")
    assert either.cypher(statements[-1].cypher, **statements[-1].parameters) == [vars(row) for row in rows]


def test_mesh(either):
    best = either.mesh("Shops", " TEA ")[0]
    assert (best.predicate, best.together) == ("sell", 2)
    assert either.mesh("tea", "shop", roles=("arg1", "A0"))[0].score == best.score
    tied = [row for row in either.mesh("smuggler", "gem") if row.together]
    assert [row.predicate for row in tied] == ["conceal", "hoard"]
    assert tied[0].score == tied[1].score


def test_any_role_names_each_verbs_best_pair(either, vectors):
    rows = either.mesh("knife", "bread", None, any_role=True)
    assert rows[0].predicate in ("cut", "slice")
    assert rows[0].role2 == f"{rows[0].predicate}|ARG1"
    labels = {role.partition("|")[2] for word in ("knife", "bread") for role in vectors[word]} - {
        "ARGM-MOD",
        "ARGM-DIS",
        "ARGM-NEG",
    }
    best = defaultdict(float)
    for arg1 in labels:
        for arg2 in labels - {arg1}:
            for verb, score in reference.algorithm_1(vectors, "knife", "bread", arg1, arg2):
                best[verb] = max(best[verb], score)
    assert {row.predicate: row.score for row in rows} == best
    assert len(rows) == len(best)


def test_why(either):
    rows = {row.predicate: row for row in either.why("shop", "tea")}
    sell, serve = rows["sell"], rows["serve"]
    assert sell.score == sell.first.weight * sell.second.weight
    assert "The shop sells tea" in " ".join(example.sentence for example in sell.examples)
    assert (serve.first.count, serve.first.examples, serve.first.lenders[0].word) == (0, [], "café")
    assert serve.second.examples[0].title == "high-street"


def test_negated_frames_are_evidence_but_add_no_weight(either):
    query = (
        "MATCH (f:Frame {predicate: 'sell', negated: true})-[:ARGUMENT]->(w:Word {text: 'shop'}) RETURN count(f) AS n"
    )
    assert either.cypher(query) == [{"n": 1}]
    examples = either.examples("shop", "sell|ARG0")
    assert len(examples) == next(row.count for row in either.roles("shop") if row.role == "sell|ARG0") == 2


def test_roles_and_fillers(either):
    assert {row.usual for row in either.roles("knife") if row.count} == {"with"}
    assert {row.word for row in either.fillers("cuts with") if row.count} == {"knife", "saw"}
    assert either.fillers("sell object") == either.fillers("sold|arg1")
    assert "she" not in {row.word for row in either.fillers("weigh|ARG0")}
    assert "she" in {row.word for row in either.fillers("weigh|ARG0", everything=True)}
    assert [row.word for row in either.fillers("pull up object") if row.count] == ["weed"]
    assert len(either.examples("knife", "cut with")) == 3


def test_similar_and_similarity_are_the_cosine(either, vectors):
    assert {row["emphasis"] for row in either.cypher(queries.text("all_roles"))} == {1}  # in so small a corpus
    rows = either.similar("tea")
    assert "coffee" in [row.word for row in rows[:3]]
    for row in rows:
        roles = sorted(vectors["tea"].keys() | vectors[row.word].keys())
        cosine = reference.cosine(*([vectors[word].get(role, 0) for role in roles] for word in ("tea", row.word)))
        assert [row.score, either.similarity("tea", row.word, by="roles")] == pytest.approx([cosine] * 2, abs=2e-5)
        assert row.shared
        assert set(row.shared) <= vectors["tea"].keys() & vectors[row.word].keys()
    assert either.similarity("tea", "tea") == 1


def test_compare_two_words(either, vectors):
    rows = either.compare("tea", "bread", top=3)
    assert [row.group for row in rows] == ["shared"] * 3 + ["first"] * 3 + ["second"] * 3
    gaps = {role: weight - vectors["bread"].get(role, 0) for role, weight in vectors["tea"].items()}
    assert rows[3].score == pytest.approx(max(gaps.values()))


def test_compare_two_corpora(either, tmp_path):
    afford.build(
        [f"The company grows tea in {place}. The shop sells tea." for place in ("India", "Kenya", "China")], tmp_path
    )
    best = {row.group: row for row in either.compare("tea", top=1, against=tmp_path)}
    assert (best["shared"].role, best["second"].role, best["second"].second) == ("sell|ARG1", "grow|ARG1", 3)
    expected = chi2_contingency([[3, 97], [20, 180]], correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood(3, 20, 100, 200) == pytest.approx(expected, abs=1e-5)


def test_plausibility_maps_subjects_verb_by_verb(either):
    assert either.plausibility("shop", "sells", "tea") > 3 * either.plausibility("tea", "sells", "shop")
    assert either.plausibility("boat", "sink") == pytest.approx(either.fit("boat", "sink|ARG1"))
    assert either.plausibility("boat", "sink") > either.plausibility("doctor", "sink")


def test_info_counts_the_graph(either):
    info = either.info()
    patterns = {"words": "(x:Word)", "roles": "(x:Role)", "documents": "(x:Document)", "edges": "(:Word)-[x:FILLS]->()"}
    for name, pattern in patterns.items():
        assert either.cypher(f"MATCH {pattern} RETURN count(x) AS n") == [{"n": getattr(info, name)}]
    assert either.cypher("MATCH (:Word)-[f:FILLS]->() RETURN sum(f.count) AS n") == [{"n": info.observations}]


def test_awkward_text_stays_text(either):
    assert [either.word(word) for word in ("O’Brien", "null", "NaN")] == ["O'Brien", "null", "NaN"]
    (example,) = either.examples("O'Brien", "write|ARG0")
    assert (example.title, example.sentence) == ("=1+1", "=1+1 is what O'Brien writes on the <b>board</b>.")
    assert either.examples("null", max(either.roles("null"), key=lambda row: row.count).role)[0].title == "null"


@given(st.text(max_size=12).map("§{}".format))
def test_any_unknown_word_is_only_unknown(kb, remote, word):
    for engine in (kb, remote):
        with pytest.raises(afford.UnknownWord):
            engine.mesh(word, "tea")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda kb: kb.roles("cofee"), "Did you mean coffee"),
        (lambda kb: kb.roles(""), "not in this"),
        (lambda kb: kb.fillers("selll|ARG1"), "Did you mean sell"),
        (lambda kb: kb.fillers("sell|ARG5"), r"Did you mean sell\|ARG"),
        (lambda kb: kb.fillers("sell"), "not a role"),
        (lambda kb: kb.mesh("shop", "tea", roles=("agent", "ARG1")), "not a PropBank role"),
        (lambda kb: kb.mesh("shop", "tea", top=-1), "above 0"),
        (lambda kb: kb.compare("tea"), "second word"),
        (lambda kb: kb.cypher("MATCH ("), "Cypher failed"),
        (lambda kb: kb.cypher("CREATE (:Predicate {lemma: 'zap'})"), "Cypher failed"),
    ],
)
def test_mistakes_get_one_line(either, ask, message):
    with pytest.raises(afford.AffordError, match=message) as caught:
        ask(either)
    assert "\n" not in str(caught.value)


def test_repeated_and_concurrent_queries_get_their_own_rows(either):
    words = ["tea", "knife", "doctor", "bread"] * 10
    expected = [either.roles(word) for word in words[:4]]
    assert len({rows[0].role for rows in expected}) == 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(either.roles, words)) == expected * 10


def test_nodes_come_back_as_their_properties(either):
    assert either.cypher("MATCH (p:Predicate {lemma: $query}) RETURN p", query="sell") == [{"p": {"lemma": "sell"}}]


def test_a_graph_too_large_to_compress_gives_the_same_rows(kb, kb_path, tmp_path, monkeypatch):
    monkeypatch.setattr(embedded_loading, "_MOST_COMPRESSED", 10)
    copy = shutil.copytree(kb_path, tmp_path / "kb", ignore=shutil.ignore_patterns("graph.*"))
    packed = "CALL storage_info($table) WHERE compression STARTS WITH 'FLOAT' RETURN count(*) AS parts"
    with afford.load(copy) as plain:
        found = [
            engine.cypher(packed.replace("$table", table))[0]["parts"] > 0
            for engine, table in ((kb, "'FILLS'"), (plain, "'FILLS'"), (plain, "'SIMILAR_TO'"))
        ]
        assert found == [True, False, True]
        assert plain.why("shop", "tea", None) == kb.why("shop", "tea", None)
        assert plain.fillers("sell|ARG1") == kb.fillers("sell|ARG1")


@given(st.data())
def test_a_kept_plan_answers_as_a_new_one_does(kb, vectors, data):
    word, top = st.sampled_from(sorted(vectors)), data.draw(st.sampled_from([1, 3, None]))
    first, second = data.draw(st.tuples(word, word))
    graph = kb._connection.asking().graph
    with kb.recording() as statements:
        kb.why(first, second, top, any_role=True)
        kb.mesh(first, second, top)
        kb.similar(first, top)
        kb.fillers(kb.roles(first, top, everything=True)[0].role, top)
    for one in statements:
        with ladybug.Connection(graph.database) as fresh:
            expected = fresh.execute(one.cypher, one.parameters).get_all()
        assert [list(row.values()) for row in graph.look_up(one.cypher, one.parameters)] == expected


def test_prepositions_are_the_same_for_few_roles_and_for_many(either, monkeypatch):
    few = either.roles("knife"), either.fit("knife", "cut with")
    assert "with" in [row.usual for row in few[0]]
    monkeypatch.setattr(asking, "FEW", 1)
    assert (either.roles("knife"), either.fit("knife", "cut with")) == few
