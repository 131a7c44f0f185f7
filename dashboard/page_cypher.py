"""Cypher: a console that only reads, with afford's own questions as examples."""

from __future__ import annotations

import streamlit as st

from afford import console
from afford.dashboard.drawing import MOST_NODES, lay_out
from afford.dashboard.examples import examples
from afford.dashboard.visit import Visit, table_takeaway

_PICTURE = """// Two words meeting at their verbs. Return nodes, edges or paths to get a picture.
MATCH (one:Word {text: $word1})-[a:FILLS]->(role1:Role {arg: 'ARG0'})-[b:ROLE_OF]->(verb:Predicate)
MATCH (other:Word {text: $word2})-[c:FILLS]->(role2:Role {arg: 'ARG1'})-[d:ROLE_OF]->(verb)
RETURN one, a, role1, b, verb, d, role2, c, other
ORDER BY a.weight * c.weight DESC LIMIT 6"""


def draw(visit: Visit) -> None:
    kb = visit.kb
    word1, word2 = examples(kb).pairs[0]
    picture = console.with_values(console.with_labels(kb, _PICTURE), {"word1": word1, "word2": word2})
    left, right = st.columns([3, 1], gap="medium")
    with right:
        visit.show("catalogue", catalogue={"a picture": picture} | console.catalogue(kb))
    with left:
        cypher = st.text_area("Statement", picture, 190, key="query", bind="query-params")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Run", type="primary")
            st.caption(f"Or Ctrl-Enter. It only reads, for up to {console.SECONDS} seconds and {console.ROWS:,} rows.")
        try:
            answer = console.run(kb, cypher)
        except console.BadStatement as error:
            visit.notice("That statement gave no answer", str(error))
            return
        if not answer.rows:
            visit.notice("No rows", "The statement ran, and nothing matched. Most words are stored in the singular.")
            return
        spots, edges = lay_out(answer) if answer.nodes else ({}, [])
        visit.show(
            "cypher",
            answer=answer,
            spots=spots,
            edges=edges,
            most_nodes=MOST_NODES,
            browser=visit.browser_link(console.with_values(cypher)),
            takeaway=table_takeaway("cypher", answer.columns, answer.rows, []),
        )
