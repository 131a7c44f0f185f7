"""The constants of the network that are set rather than fitted. Decay is per iteration."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Dynamics:
    """Chosen so that the network behaves as section V of Reilly (1984) describes."""

    # Iterations for which a word is dwelt on: enough for its activation to reach the focus.
    word_time: int = 2
    clause_time: int = 4
    slot_time: int = 7

    sense_decay: float = 0.04
    sense_threshold: float = 0.1
    sense_rivalry: float = 0.15
    sense_to_focus: float = 0.005
    focus_to_sense: float = 0.07
    case_to_sense: float = 0.15

    case_decay: float = 0.5
    subject_to_focus: float = 0.55
    theme_to_focus: float = 0.51
    other_to_focus: float = 0.23
    animate_discount: float = 0.38  # people are followed by the actor focus first
    agent_to_actor: float = 1.2
    actor_shift: float = 0.5
    acting_decay: float = 0.3

    schema_decay: float = 0.5
    sense_to_schema: float = 0.2
    priming: float = 0.003
    filling_gain: float = 1.5
    filling_to_schema: float = 0.3
    filling_to_sense: float = 0.07
    filling_to_focus: float = 0.14
    filling_rivalry: float = 2.0
    filling_limit: float = 4.0  # the total activity of a slot with many fillers
    derived_discount: float = 0.5
    stated_odds: float = 6.0

    focus_decay: float = 0.081
    focus_threshold: float = 0.25
    focus_feedback: float = 0.13
    pronoun_boost: float = 9.0
    attention_decay: float = 0.065
    option_to_focus: float = 0.54
    loser_inhibition: float = 0.28
    option_feedback: float = 0.5


DYNAMICS = Dynamics()
