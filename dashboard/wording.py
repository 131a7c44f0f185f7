"""PropBank's labels, and numbers, in plain words."""

from __future__ import annotations

MEANINGS = {
    "ARG0": "who or what does it",
    "ARG1": "who or what it happens to",
    "ARG2": "recipient, tool or result",
    "ARG3": "source or beneficiary",
    "ARG4": "end point",
    "ARGM-LOC": "where",
    "ARGM-DIR": "which way",
    "ARGM-GOL": "to where or whom",
    "ARGM-MNR": "how",
    "ARGM-TMP": "when",
    "ARGM-CAU": "why",
    "ARGM-PRP": "what for",
    "ARGM-COM": "with whom",
    "ARGM-EXT": "how much",
}
GROUPS = {
    "What it does": ("ARG0",),
    "What happens to it": ("ARG1",),
    "As recipient, tool or result": ("ARG2", "ARG3", "ARG4", "ARG5"),
    "As a means or manner": ("ARGM-MNR", "ARGM-COM"),
    "As a place": ("ARGM-LOC", "ARGM-DIR", "ARGM-GOL"),
    "As a time or circumstance": (),
}
_GROUP_OF = {label: title for title, labels in GROUPS.items() for label in labels}
_MINOR = {"ARGM-NEG": "negation", "ARGM-MOD": "modal", "ARGM-DIS": "connective", "ARGM-PRD": "in what state"}


def verb_of(role: str) -> str:
    return role.rpartition("|")[0].replace("_", " ")


def label_of(role: str) -> str:
    return role.rpartition("|")[2]


def group_of(role: str) -> str:
    return _GROUP_OF.get(label_of(role)) or list(GROUPS)[-1]


def meaning(role: str) -> str:
    """Of a role or a bare label. A reference (R-) or continuation (C-) means what its argument does."""
    label = label_of(role).removeprefix("R-").removeprefix("C-")
    return MEANINGS.get(label) or _MINOR.get(label) or ("circumstance" if "-" in label else "other participant")


def phrase(role: str, usual: str) -> str:
    """The role as the text mostly has it, with a gap for the word: "… cut", "cut …", "cut with …"."""
    verb = verb_of(role)
    if not usual:
        return f"{verb} ({meaning(role)})"
    return {"subject": f"… {verb}", "object": f"{verb} …"}.get(usual, f"{verb} {usual} …")


def figure(number: float) -> str:
    """Counts in full; other numbers to about three digits."""
    if isinstance(number, int) or abs(number) >= 99.5:
        return f"{number:,.0f}"
    return f"{number:.1f}" if abs(number) >= 1 else f"{number:.2f}" if abs(number) >= 0.01 else f"{number:.1g}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
