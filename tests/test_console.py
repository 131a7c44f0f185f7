"""The console reads, within its limits, and does nothing else, on either engine."""

import http.server
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afford import console
from afford.console import BadStatement
from afford.graph_schema.console_guard import LONGEST, check_stoppable, reading_statement, tokens
from afford.graph_schema.console_parameters import literal

FORBIDDEN = {
    "create": ("CREATE (:Word {text: 'x'})", "changes the graph"),
    "merge": ("MATCH (w:Word) MERGE (:Word {text: 'x'})", "changes the graph"),
    "insert": ("MATCH (w:Word) INSERT (:Word {text: 'x'})", "changes the graph"),
    "set": ("MATCH (w:Word) SET w.count = 0", "changes the graph"),
    "remove": ("MATCH (w:Word) REMOVE w.count", "changes the graph"),
    "delete": ("MATCH (w:Word) DETACH DELETE w", "changes the graph"),
    "foreach": ("MATCH (w:Word) FOREACH (x IN [1] | SET w.count = x)", "changes the graph"),
    "drop": ("DROP TABLE FILLS", "changes the graph"),
    "alter": ("ALTER TABLE Word ADD x INT64", "changes the graph"),
    "read a file": ("LOAD FROM '{file}' RETURN *", "files or URLs"),
    "read a file midway": ("WITH 1 AS one lOaD FROM '{file}' RETURN *", "files or URLs"),
    "read a CSV": ("WITH 1 AS one LOAD/**/CSV FROM 'file://{file}' AS line RETURN line", "files or URLs"),
    "fetch": ("WITH 1 AS one LOAD CSV FROM '{url}' AS line RETURN line", "files or URLs"),
    "overwrite a file": ("COPY (RETURN 1) TO '{file}'", "files or URLs"),
    "export": ("EXPORT DATABASE '{file}.d'", "files or URLs"),
    "import": ("IMPORT DATABASE '{file}'", "files or URLs"),
    "attach": ("ATTACH '{file}' AS other (dbtype lbug)", "files or URLs"),
    "install": ("INSTALL httpfs FROM '{url}'", "files or URLs"),
    "lift the limit": ("CALL timeout=0", "procedures and settings"),
    "table function": ("WITH 1 AS one CALL read_csv_serial('{file}') RETURN *", "procedures and settings"),
    "procedure": ("CALL dbms.listConfig()", "procedures and settings"),
    "checkpoint": ("CHECKPOINT", "procedures and settings"),
    "other database": ("USE system SHOW USERS", "procedures and settings"),
    "end a transaction": ("TERMINATE TRANSACTION 'neo4j-transaction-1'", "procedures and settings"),
    "begin": ("BEGIN TRANSACTION", "Start with MATCH"),
    "grant": ("GRANT ROLE admin TO x", "Start with MATCH"),
    "engine options": ("CYPHER runtime=legacy RETURN 1", "Start with MATCH"),
    "nothing": ("// only a comment", "Start with MATCH"),
    "two statements": ("RETURN 1; RETURN 2", "one statement"),
    "plug-in function": ("RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})", "not among the functions"),
    "plug-in with a plain name": ("RETURN apoc.coll.sum ([1])", "not among the functions"),
    "quoted function": ("RETURN `apoc.util.sleep`(1)", "not among the functions"),
    "function with an effect": ("RETURN nextval('x')", "not among the functions"),
    "escaped quote": ("WITH '\\u0027 AS x LOAD CSV FROM \"{url}\" AS line RETURN line //' AS y RETURN y", "escapes"),
    "keyword after a number": ("WITH 1 AS x WHERE x = 1LOAD FROM '{file}' RETURN *", "cannot read"),
    "unusual space": ("WITH 1 AS x\u00a0LOAD FROM '{file}' RETURN *", "cannot read"),
    "open comment": ("RETURN 1 /* and", "cannot read"),
    "through a parameter": ("// :param {x: {a: 1}}\nRETURN $x", "A parameter is"),
    "too long": ("RETURN 1" + " " * LONGEST, "10,000 characters"),
}


@pytest.fixture(scope="module")
def website():
    """A server of our own, which must never be asked for anything."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}/a.csv", asked
        site.shutdown()


@pytest.mark.parametrize(("statement", "reason"), FORBIDDEN.values(), ids=FORBIDDEN)
def test_forbidden_statements_are_refused(either, statement, reason, tmp_path, website):
    file = tmp_path / "private.csv"
    file.write_text("a secret\n")
    with pytest.raises(BadStatement, match=reason):
        console.run(either, statement.replace("{file}", str(file)).replace("{url}", website[0]))
    assert (list(tmp_path.iterdir()), file.read_text(), website[1]) == ([file], "a secret\n", [])


def test_the_engine_would_refuse_a_write_that_passed_the_guard(either, monkeypatch):
    monkeypatch.setattr(console, "reading_statement", str)
    with pytest.raises(BadStatement, match=r"(?i)read.(only|access)"):
        console.run(either, "CREATE (:Predicate {lemma: 'zzz'})")


def test_the_catalogue_passes_the_guard_and_answers_as_it_does_unguarded(either):
    catalogue = console.catalogue(either)
    for cypher in catalogue.values():
        statement = reading_statement(console.with_values(cypher))
        check_stoppable(statement)
        either.cypher(statement)
    answer = console.run(either, catalogue["mesh"])
    assert [tuple(row[:2]) for row in answer.rows] == [(row.predicate, row.score) for row in either.mesh("shop", "tea")]


def test_text_stays_text(either):
    texts = ["LOAD FROM request", "to_json($x)", "a; CREATE (b) // c /* d", 'O\'Brien \\ "x"\n\t`é😀', "$y", "\\"]
    answer = console.run(either, console.with_values("RETURN $texts AS `set`; // DELETE", {"texts": texts}))
    assert (answer.columns, answer.rows) == (["set"], [[texts]])


def test_paths_come_back_as_a_graph_and_rows_are_limited(either):
    answer = console.run(either, "MATCH p = (:Word {text: 'tea'})-[:FILLS]->(r:Role) RETURN p ORDER BY r.name", rows=2)
    nodes = {node.id: node for node in answer.nodes}
    assert (len(answer.rows), answer.cut_short, len(nodes)) == (2, True, 3)
    assert [(nodes[edge.start].properties["text"], edge.label, nodes[edge.end].label) for edge in answer.edges] == [
        ("tea", "FILLS", "Role")
    ] * 2
    assert [node.get("text") for node in answer.rows[0][0]] == ["tea", None]


def test_endless_work_is_stopped(either):
    endless = "MATCH (a:Role), (b:Role), (c:Role), (d:Role), (e:Role) RETURN sum(a.count * b.count % (c.count + d.count + e.count + 1))"  # noqa: E501
    with pytest.raises(BadStatement, match=r"limit of 1 second|timeout"):
        console.run(either, endless, seconds=1)
    assert console.run(either, "RETURN 1").rows == [[1]]


def test_memory_and_the_size_of_an_answer_are_limited(kb):
    with pytest.raises(BadStatement, match="limit of 200 MB"):
        console.run(kb, "RETURN size(range(1, 200000000))", memory=200 << 20, seconds=120)
    with pytest.raises(BadStatement, match="limit of 5 MB"):
        console.run(kb, "RETURN range(1, 700000)", seconds=120)


@pytest.mark.parametrize(
    "expression", ["'a' =~ '(.*a){20}'", "range(1, 9)", "[x IN [1] | x]", "any(x IN [1] WHERE x > 0)"]
)
def test_neo4j_is_not_given_loops_that_it_cannot_stop(remote, expression):
    with pytest.raises(BadStatement, match="cannot be stopped"):
        console.run(remote, f"RETURN {expression}")


def test_mistakes_are_explained(either):
    with pytest.raises(BadStatement, match="Cypher failed"):
        console.run(either, "MATCH (w:Word RETURN w")
    with pytest.raises(BadStatement, match=r"\$word has no value"):
        console.run(either, "RETURN $word")
    with pytest.raises(BadStatement, match="as a map"):
        console.run(either, "// :param word => 1\nRETURN $word")


AWKWARD = st.lists(st.sampled_from([*"'\"`\\/*;\n\r $u(", "//", "/*", "*/", "load", "CALL", "0027", "x", "1"])).map(
    "".join
)


@given(AWKWARD | st.text())
def test_a_value_is_one_token_whatever_it_holds(text):
    assert list(tokens(literal(text)))[:2] == [("string", literal(text))]
    assert "".join(token.text for token in tokens(text)) == text


@given(AWKWARD.filter(lambda text: "\\u" not in text))
def test_the_engines_end_a_string_where_the_guard_does(kb, remote, text):
    statement = reading_statement(f"RETURN {literal(text)} AS text")
    assert kb.cypher(statement) == remote.cypher(statement) == [{"text": text}]


@given(AWKWARD, st.sampled_from(["'{}'", '"{}"', "/*{}*/ 1", "1 //{}\n", "1 AS `{}`"]))
def test_no_quoting_hides_a_clause_that_follows_it(text, wrapper):
    harmless = wrapper.format(text.translate(dict.fromkeys(map(ord, "'\"`\\*\n"))) + "x")
    assert reading_statement(f"RETURN {harmless}").startswith("RETURN")
    with pytest.raises(BadStatement):
        reading_statement(f"WITH {wrapper.format(text)} LOAD FROM a RETURN b")
