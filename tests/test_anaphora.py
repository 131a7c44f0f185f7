"""Pronouns in any text, through Python, the command line and spaCy."""

import json
import pickle
import unicodedata
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

import afford
from afford import AffordError
from afford.anaphora import document
from afford.anaphora.pronouns import PRONOUNS
from afford.anaphora.schemas import parse_schemas
from afford.resolving import confident_antecedents
from afford.store.errors import BadInput
from tests.support import EXAMPLES, write

STORY = "Zoë’s uncle bought a café. He painted it green, and the neighbours said “thanks” when they saw him."


def answers(text, *arguments, **options):
    return [found.antecedent and found.antecedent.text for found in afford.resolve(text, *arguments, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mary met John at the station. He gave her his ticket.", ["John", "Mary", "John"]),
        ("John met Mary. She smiled.", ["Mary"]),
        ("The actress thanked the king. She bowed.", ["The actress"]),
        ("Mr. Lee wrote to Mrs. Lee. She never answered him.", ["Mrs. Lee", "Mr. Lee"]),
        ("The farmer fed the goats. They followed him.", ["the goats", "The farmer"]),
        ("Ann and Bob bought a house. They painted its door.", ["Ann and Bob", "a house"]),
        ("Peter arrived. John hurt himself.", ["John"]),
        ("Peter arrived. John hurt him.", ["Peter"]),
        ("Peter arrived. John wanted to help him.", ["Peter"]),
        ("She said that Mary had left.", [None]),
        ("In her youth, Mary sailed.", ["Mary"]),
        ("We took the road. It is clear that nobody came.", [None]),
        ("We took the road. It was raining.", [None]),
        ("Tom wrote a letter to his sister. It was raining, so she read it.", ["Tom", None, "his sister", "a letter"]),
        ("", []),
        ("No pronoun is here.", []),
        ("it", [None]),
    ],
)
def test_agreement_binding_and_non_referring_it(text, expected):
    assert answers(text) == expected


def test_the_graph_tells_what_is_drunk_from_what_is_dropped():
    drank, dropped = (f"The cup held some tea. She {verb} it." for verb in ("drank", "dropped"))
    assert (answers(drank), answers(dropped)) == ([None, "some tea"], [None, "The cup"])
    assert answers(drank, cut=["graph"]) == answers(dropped, cut=["graph"])


def test_a_users_own_graph_changes_the_answer(tmp_path):
    others = [f"They {verb} the blick. They {verb} the dax. " for verb in ("saw", "found", "sold", "moved", "bought")]
    found = []
    for noun in ("blick", "dax"):
        afford.build([f"They polished the {noun}. " * 30 + "".join(others)], tmp_path / noun, min_count=1)
        found += answers("The blick hit the dax. I polished it.", tmp_path / noun)
    assert found == ["The blick", "the dax"]


def test_a_verb_selects_a_sense():
    from afford.anaphora.reading import Reading
    from afford.resolving import make_model

    def leading_sense(text, **options):
        reading = Reading(afford.label(text), make_model(None, **options))
        list(reading.words())
        entity = next(number for number, own in enumerate(reading.candidates.entities) if own.noun == "plant")
        outputs = reading.simulation.outputs(reading.wiring.senses[reading.wiring.sense_concept == entity])
        return reading.wiring.meanings[entity][outputs.argmax()].category

    assert leading_sense("We built the plant.") == "artifact"
    assert leading_sense("The plant grew.") == "Tops"
    assert leading_sense("The plant grew.", cut=["case"]) == "artifact"


def test_the_actor_focus_follows_the_latest_agent():
    steps = afford.trace("Mary opened the door. John brought the tea. She thanked him.").steps
    assert [max(step.actor, key=step.actor.get) for step in steps if step.word == "."] == ["Mary", "John", "Mary"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + STORY.replace(" and ", "\r\nand ").replace(" it ", "\r\nit "),
        "\n\n  " + STORY.replace(" ", " \xa0"),
        unicodedata.normalize("NFD", STORY),
        STORY.replace("uncle", "un\xadcle").replace("He", "\x1b[1mHe\x1b[0m").replace("neigh", "\u200bneigh"),
    ],
)
def test_offsets_are_into_the_text_as_given(text):
    from afford.ingest.paragraphs import one_line

    def pairs(own):
        found = afford.resolve(own)
        return [
            (own[p.start : p.end], one_line(own[p.antecedent.start : p.antecedent.end]), p.confidence) for p in found
        ]

    assert pairs(text) == pairs(STORY)
    assert [pair[1] for pair in pairs(text)] == ["Zoë’s uncle", "a café", "the neighbours", "Zoë’s uncle"]


WORDS = (
    "he her it its they himself I my Ann Mr. Lee meeting office small cups and of the drank is , . ( “ \n\n \r e\u0301"
)
texts = st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=40).map(" ".join)


@given(texts)
def test_any_text_gives_sound_records_with_or_without_a_trace(text):
    options = {"schemas": EXAMPLES / "office.toml"}
    trace = afford.trace(text, **options)
    assert trace.pronouns == afford.resolve(text, **options)
    for pronoun in trace.pronouns:
        assert text[pronoun.start : pronoun.end].lower() in PRONOUNS
        assert 0 < pronoun.confidence <= 1
        if found := pronoun.antecedent:
            assert text[found.start : found.end] == found.text != pronoun.text
    assert [step.start for step in trace.steps] == sorted(step.start for step in trace.steps)
    assert all(sum(focus.values()) < 1.01 for step in trace.steps for focus in (step.discourse, step.actor))


def test_a_long_text_is_read_in_passages_without_losing_the_thread(monkeypatch):
    text = "Mary bought the lamp. She carried it home. " * 30
    whole = afford.trace(text)
    monkeypatch.setattr(document, "PASSAGE", 45)
    monkeypatch.setattr(document, "LEAD_IN", 20)
    parts = afford.trace(text)
    assert [p.start for p in parts.pronouns] == [p.start for p in whole.pronouns]
    assert [p.antecedent.text for p in parts.pronouns] == ["Mary", "the lamp"] * 30
    assert len(parts.steps) == len(whole.steps)
    assert {name for step in parts.steps for name in step.actor} == {"Mary"}


def test_text_with_no_full_stop():
    assert len(afford.resolve("the cook said he made it and " * 1000)) == 2000


def test_confident_antecedents_are_heads_of_single_nouns():
    sentences = afford.label("Ann and Bob left. They ran. Mary Shelley wrote her book. It is raining.")
    with afford.load() as starter:
        assert confident_antecedents(sentences, starter) == {(2, 3): (2, 0)}
        assert confident_antecedents([], starter) == {}


@pytest.mark.parametrize(
    ("schemas", "message"),
    [
        ("", "no schema"),
        ("[A", "not TOML"),
        ('words = "a"', "outside any schema"),
        ('[A]\nword = "a"', "has the key 'word'"),
        ("[A]\nwords = [1]", "each in quotes"),
        ('[A]\nwords = "a"\none = ["b"]', "must hold slots"),
        ('[A]\nwords = "a"\nparent = "B"', "not a schema in the file"),
        ('[A]\nwords = "a"\nparent = "B"\n[B]\nparent = "A"', "its own ancestor"),
        ('[A]\none.size = "small"', "nothing activates"),
        (b"\xff[A]", "not utf-8"),
    ],
)
def test_broken_schemas_are_explained_in_one_line(schemas, message, tmp_path):
    with pytest.raises(AffordError, match=rf"^[^\n]*s\.toml: [^\n]*{message}[^\n]*$"):
        afford.resolve("It is.", schemas=write(tmp_path / "s.toml", schemas))


KEYS = st.sampled_from(["[A]", "[B]", "[[A]]", "words =", "parent =", "one =", "one.x =", "many.x.y ="])
VALUES = st.sampled_from(['"A"', '"B"', '["a b"]', '[["a"]]', '" "', "[]", "{}", "1"])


@given(st.lists(st.builds(lambda key, value: key + value * key.endswith("="), KEYS, VALUES), max_size=6))
def test_any_toml_is_read_or_refused(lines):
    try:
        schemas = parse_schemas("\n".join(lines))
    except BadInput as error:
        assert "\n" not in str(error)
    else:
        assert any(schema.words for schema in schemas)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_the_command_counts_every_character_of_the_file(cli, tmp_path, encoding):
    text = "\ufeffA story\r\n\r\n" + STORY
    status, output, _ = cli("resolve", write(tmp_path / "a.txt", text.encode(encoding)), "--json")
    assert (status, json.loads(output)) == (0, [asdict(pronoun) for pronoun in afford.resolve(text)])


def test_the_command_traces_and_plots_but_does_not_overwrite(cli, tmp_path, kb_path):
    file, plot = write(tmp_path / "a.txt", STORY + " $x^$"), tmp_path / "focus.png"
    status, output, _ = cli("resolve", file, "--trace", "--plot", plot, "--kb", kb_path)
    assert status == 0
    assert "discourse focus" in output
    assert "the neighbours" in output
    assert plot.read_bytes().startswith(b"\x89PNG")
    plot.write_text("mine")
    assert cli("resolve", file, "--plot", plot)[0] == 1
    assert plot.read_text() == "mine"
    status, output, _ = cli("resolve", file, "--plot", plot, "--force", "--trace", "--json")
    assert json.loads(output) == asdict(afford.trace(file.read_text(encoding="utf-8")))
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", None, [], "No such file"),
        ("a.txt", b"caf\xe9", [], "--encoding"),
        ("a.html", "<p>It is.</p>", [], "plain text"),
        ("a.txt", "It is.", ["--cut", "lexicon"], "no level 'lexicon'"),
        ("a.txt", "It is.", ["--plot", "a.bmp"], ".png"),
    ],
)
def test_the_command_refuses_in_one_line(cli, tmp_path, name, content, options, message):
    status, output, errors = cli("resolve", write(tmp_path / name, content) if content else tmp_path / name, *options)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors


def test_the_spacy_component_agrees_and_survives_saving():
    import spacy
    from spacy.tokens import DocBin

    nlp = spacy.blank("en")
    component = nlp.add_pipe("afford_pronouns")
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp(STORY)]).to_bytes()).get_docs(nlp.vocab)
    assert [token._.antecedent.text for token in doc if token._.antecedent] == answers(STORY)
    assert len(pickle.loads(pickle.dumps(component))(nlp.make_doc(STORY)).spans["pronouns"]) == 4
    assert not nlp("").spans["antecedents"]
