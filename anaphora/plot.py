"""A trace as a picture: each focus unit's activation, word by word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from matplotlib.figure import Figure

from afford.anaphora.results import Pronoun, Step

MOST_WORDS = 200
_MOST_LINES = 8


def draw(steps: Sequence[Step], pronouns: Sequence[Pronoun]) -> Figure:
    """The first `MOST_WORDS` words, with pronouns in bold."""
    steps = steps[:MOST_WORDS]
    figure = Figure(figsize=(max(6.0, 2.5 + 0.19 * len(steps)), 4.6), dpi=110, layout="constrained")
    panels = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    starts = {pronoun.start for pronoun in pronouns}
    colours: dict[str, str] = {}
    for panel, kind in zip(panels, ("discourse", "actor"), strict=True):
        rows: list[dict[str, float]] = [getattr(step, kind) for step in steps]
        totals: Counter[str] = Counter()
        for row in rows:
            totals.update(row)
        names = [name for name, _ in totals.most_common(_MOST_LINES)]
        lines = [
            panel.plot([row.get(name, 0.0) for row in rows], colours.setdefault(name, f"C{len(colours)}"))[0]
            for name in names
        ]
        if names:
            legend = panel.legend(lines, [name[:30] for name in names], loc="upper left", bbox_to_anchor=(1, 1))
            legend.set_frame_on(False)
            for text in legend.get_texts():
                text.set_parse_math(False)
        for place, step in enumerate(steps):
            if step.start in starts:
                panel.axvline(place, color="0.85", zorder=0)
        panel.set(ylabel=f"{kind} focus", ylim=(-0.03, 1.05))
        panel.spines[["top", "right"]].set_visible(False)
    panels[1].set_xticks(range(len(steps)), [step.word[:20] for step in steps], rotation=90, parse_math=False)
    for text, step in zip(panels[1].get_xticklabels(), steps, strict=True):
        text.set_fontweight("bold" if step.start in starts else "normal")
    return figure
