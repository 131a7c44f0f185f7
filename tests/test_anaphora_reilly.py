"""The discourses of Reilly (1984), with his schemas from examples/office.toml."""

import pytest

import afford
from tests.support import EXAMPLES, write

OPENING = "I've arranged a meeting with {}. It should be in the afternoon. We can meet in my office. "
D1 = OPENING.format("Mick and Peter") + "Invite Pat to come too."
D2 = OPENING.format("Mick, Peter, and Pat") + "It's kind of small, but we'll only need it for an hour."
WOLFHOUND = "My neighbour has an Irish Wolfhound. They are really huge, but friendly dogs."


def read(text, **options):
    return afford.trace(text, **{"schemas": EXAMPLES / "office.toml"} | options)


def steps_from(trace, text, phrase):
    return [step for step in trace.steps if step.start >= text.index(phrase)]


def leader(focus):
    return max(focus, key=focus.get)


def antecedents(trace):
    return [pronoun.antecedent and pronoun.antecedent.text for pronoun in trace.pronouns]


def test_d1_keeps_the_meeting_and_the_speaker_in_focus():
    trace = read(D1)
    assert antecedents(trace) == ["a meeting"]
    assert {leader(step.discourse) for step in steps_from(trace, D1, "meeting")} == {"meeting"}
    assert {name for step in steps_from(trace, D1, "arranged") for name in step.actor} == {"speaker"}


def test_d1_makes_the_office_a_candidate_that_then_decays():
    _, stop, *_, last = steps_from(read(D1), D1, "office")
    assert 0.1 < stop.discourse["my office"] < 0.4
    assert last.discourse.get("my office", 0) < 0.05 < 0.9 < last.discourse["meeting"]


def test_d1_ends_in_the_coalition_that_reilly_describes():
    (coalition,) = read(D1).coalitions
    people = ["speaker", "Mick", "Peter", "Pat"]
    slots = ["time = afternoon", "location = my office", *(f"participants = {person}" for person in people)]
    senses = ["meeting (meeting.n.01)", "afternoon (afternoon.n.01)", "my office (office.n.01)", *people]
    assert set(coalition) - {"schema: EVENT"} == {
        "schema: WORK PLACE MEETING",
        "discourse focus: meeting",
        "actor focus: speaker",
        *(f"slot: WORK PLACE MEETING {slot}" for slot in slots),
        *(f"sense: {sense}" for sense in senses),
    }


def test_d2_is_level_after_it_until_small_tips_it():
    trace = read(D2)
    assert steps_from(trace, D2, "office")[1].discourse["meeting"] > 0.6
    for step in steps_from(trace, D2, "It's")[:4]:
        assert step.discourse == pytest.approx({"meeting": 0.5, "my office": 0.5}, abs=0.03)
    rest = steps_from(trace, D2, "small")
    assert rest[0].discourse["my office"] > 0.8
    assert {leader(step.discourse) for step in rest} == {"my office"}
    assert {leader(step.actor) for step in steps_from(trace, D2, "arranged")} == {"speaker"}
    assert antecedents(trace) == ["a meeting", "my office", "my office"]


def test_d2s_last_it_has_no_competitor():
    assert steps_from(read(D2), D2, "it for")[0].discourse == {"my office": 1.0}


def test_cutting_the_schema_links_leaves_d2_with_the_meeting():
    trace = read(D2, cut=["schema"])
    assert antecedents(trace) == ["a meeting"] * 3
    assert leader(trace.steps[-1].discourse) == "meeting"


@pytest.mark.parametrize("word", ["long", "urgent"])
def test_a_meetings_property_keeps_the_meeting(word):
    trace = read(D2.replace("small", word))
    assert antecedents(trace) == ["a meeting"] * 3
    assert leader(trace.steps[-1].discourse) == "meeting"
    assert any(name.startswith("slot: EVENT") and name.endswith(word) for name in trace.coalitions[0])


def test_the_outcome_follows_the_schemas_and_not_the_words(tmp_path):
    schemas = write(tmp_path / "s.toml", '[TRIP]\nwords = "trip"\n[VAN]\nwords = "van"\none.state = ["blue", "old"]')
    text = "I've planned a trip with Ann. It should be in the summer. We can go in my van. It's kind of blue."
    assert antecedents(read(text, schemas=schemas)) == ["a trip", "my van"]
    assert antecedents(read(text, schemas=schemas, cut=["schema"])) == ["a trip", "a trip"]


def test_links_are_weaker_higher_in_the_hierarchy(tmp_path):
    def confidence(schemas):
        last = read(D2, schemas=write(tmp_path / "s.toml", schemas)).pronouns[1]
        return last.confidence if last.antecedent.text == "my office" else 0

    own = confidence('[OFFICE]\nwords = "office"\none.size = "small"')
    inherited = confidence('[OFFICE]\nwords = "office"\nparent = "ROOM"\n[ROOM]\none.size = "small"')
    assert own > inherited


def test_a_new_filler_displaces_the_old_from_a_slot_for_one():
    text = D1.replace("Invite Pat to come too.", "We can meet in the library instead.")
    assert [name for name in read(text).coalitions[0] if "location" in name] == [
        "slot: WORK PLACE MEETING location = library"
    ]


def test_they_are_the_kind_that_the_wolfhound_belongs_to():
    (they,) = afford.resolve(WOLFHOUND)
    assert (they.antecedent.text, they.antecedent.generic) == ("an Irish Wolfhound", True)
    (they,) = afford.resolve("My neighbour has two Wolfhounds. They are really huge.")
    assert (they.antecedent.text, they.antecedent.generic) == ("two Wolfhounds", False)
