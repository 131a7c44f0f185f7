"""What ordinary sentences must give, through the shipped model. Most are faults reported of other tools."""

from collections import Counter

import pytest

import afford
from afford.ingest.triples import Reducer


def reduced(text):
    for sentence in afford.label(text):
        reducer = Reducer(sentence, Counter())
        yield from ((frame, argument) for frame in sentence.frames for argument in reducer.reduce(frame))


def triples(text, field="fillers"):
    return {
        f"{filler.word} {frame.lemma}|{argument.label}"
        for frame, argument in reduced(text)
        for filler in getattr(argument, field)
        if not frame.negated
    }


def test_table_2():
    assert triples("John drinks red wine slowly.", "phrase") == {
        "john drink|ARG0",
        "red drink|ARG1",
        "wine drink|ARG1",
        "slowly drink|ARGM-MNR",
    }


def test_figure_2():
    found = {arg.label: arg for _, arg in reduced("The dog with white stripes chased the cat.")}
    assert (found["ARG0"].start, found["ARG0"].end) == (0, 5)
    assert [filler.word for filler in found["ARG0"].phrase] == ["the", "dog"]
    assert [filler.word for filler in found["ARG1"].phrase] == ["the", "cat"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Why not?", ""),
        ("The baker got the flour.", "baker get|ARG0, flour get|ARG1"),
        ("The shop sold the tea.", "shop sell|ARG0, tea sell|ARG1"),
        ("The tea was sold by the shop.", "shop sell|ARG0, tea sell|ARG1"),
        ("The shop sells tea and coffee.", "shop sell|ARG0, tea sell|ARG1, coffee sell|ARG1"),
        (
            "Men and women buy tea, milk or bread.",
            "man buy|ARG0, woman buy|ARG0, tea buy|ARG1, milk buy|ARG1, bread buy|ARG1",
        ),
        ("The cook washed and peeled the apples.", "cook wash|ARG0, cook peel|ARG0, apple wash|ARG1, apple peel|ARG1"),
        ("They found a firm.", "they find|ARG0, firm find|ARG1"),
        ("They founded a firm.", "they found|ARG0, firm found|ARG1"),
        ("The boss discovered a species.", "boss discover|ARG0, species discover|ARG1"),
        ("He drank a glass of wine.", "he drink|ARG0, glass drink|ARG1, wine drink|ARG1"),
        ("He drank a lot of wine.", "he drink|ARG0, wine drink|ARG1"),
        ("He broke the leg of the table.", "he break|ARG0, leg break|ARG1"),
        ("She gave up the job.", "she give_up|ARG0, job give_up|ARG1"),
        ("She liked the tea which the shop sold.", "she like|ARG0, tea like|ARG1, shop sell|ARG0, tea sell|ARG1"),
        ("I met the man who wrote the book.", "i meet|ARG0, man meet|ARG1, man write|ARG0, book write|ARG1"),
        ("Brazil won the World Cup.", "Brazil win|ARG0, World Cup win|ARG1"),
        ("Mr. John Smith visited New York.", "John Smith visit|ARG0, New York visit|ARG1"),
        ("She downloaded the files.", "she download|ARG0, file download|ARG1"),
        ("“O’Brien’s shop doesn’t sell tea,” she wrote.", "she write|ARG0"),
    ],
)
def test_triples(text, expected):
    assert triples(text) == set(filter(None, expected.split(", ")))


def test_a_prepositional_object_fills_a_role():
    (knife,) = [arg for _, arg in reduced("She cut the bread with a knife.") if arg.preposition == "with"]
    assert knife.fillers == [("knife", "noun")]


def test_a_passive_has_the_positions_of_its_active():
    assert {arg.label: arg.position for _, arg in reduced("The tea was sold by the shop.")} == {
        "ARG0": "subject",
        "ARG1": "object",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Cats never eat stones.",
        "Cats do not eat stones.",
        "Cats don’t eat stones.",
        "Cats cannot eat stones.",
        "He eats no meat.",
        "No cat eats stones.",
        "Nobody eats stones.",
        "He ate nothing.",
        "He eats neither meat nor fish.",
        "Neither cats nor dogs eat stones.",
        "None of the cats ate the fish.",
        "He no longer eats meat.",
        "She left without eating the cake.",
    ],
)
def test_negation(text):
    (sentence,) = afford.label(text)
    assert [frame.negated for frame in sentence.frames if frame.lemma == "eat"] == [True]


@pytest.mark.parametrize(
    ("text", "kept", "dropped"),
    [
        ("He not only eats meat but sells it.", "meat eat|ARG1", None),
        ("She said that nobody eats stones.", "she say|ARG0", "stone eat|ARG1"),
        ("She left without eating the cake.", "she leave|ARG0", "cake eat|ARG1"),
        ("A man with no hat ate the cake.", "cake eat|ARG1", None),
        ("He eats fish but not meat.", "fish eat|ARG1", "meat eat|ARG1"),
    ],
)
def test_negation_has_a_scope(text, kept, dropped):
    assert kept in triples(text)
    assert dropped not in triples(text)


def test_without_denies_only_its_noun():
    found = triples("She cut the bread without a knife.")
    assert found == {"she cut|ARG0", "bread cut|ARG1"}


@pytest.mark.parametrize("token", ["methyl" * 350, "https://example.org/" + "a/" * 1000 + "b"])
def test_an_enormous_token_is_no_word(token):
    found = triples(f"The chemist mixed the water with {token} in the laboratory.")
    assert "chemist mix|ARG0" in found
    assert max(map(len, found)) < 40


def test_text_with_no_full_stop_is_labelled_in_windows():
    sentences = afford.label("the shop sells tea , and the baker bakes bread ; " * 500)
    assert sum(len(sentence.tokens) for sentence in sentences) == 5500
    verbs = Counter(
        sentence.tokens[frame.predicate] for sentence in sentences for frame in sentence.frames if frame.args
    )
    assert verbs["sells"] > 480
    assert verbs["bakes"] > 480
