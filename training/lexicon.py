"""Compile Morphy and the Brown verbs into a small table: python -m training.lexicon

Needs NLTK's `wordnet` and `brown` corpora. The table keeps only the forms that the suffix rules get wrong.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from nltk.corpus import brown, wordnet

from afford.ingest.lemmas import strip_plural, strip_tense

TARGET = Path(__file__).parent.parent / "ingest" / "data" / "lexicon.json"


def lemmas(pos: str) -> set[str]:
    """WordNet's common words; its proper names are capitalised."""
    names = (name for synset in wordnet.all_synsets(pos) for name in synset.lemma_names())
    return {name for name in names if name.isalpha() and name.islower() and len(name) > 1}


def corrections(forms: Iterable[str], pos: str, known: set[str], rule: Callable[[str], str]) -> dict[str, str]:
    def rank(form: str, lemma: str) -> tuple[float, ...]:
        senses = wordnet.lemmas(lemma, pos)
        uses = sum(sense.count() for sense in senses) + len(senses) / 2
        # The tag says that a verb is inflected, so "found" is not its own lemma unless nothing else is.
        if pos == "v":
            return (lemma != form, lemma in wordnet._exception_map[pos].get(form, ()), uses)
        # A noun that is a word in its own right stays so (species, news) unless its stem is commoner (glasses).
        return (uses * (1.01 if lemma == form else 1), len(lemma))

    table = {}
    for form in sorted(set(forms) | known | set(wordnet._exception_map[pos])):
        options = sorted(lemma for lemma in wordnet._morphy(form, pos) if lemma in known)
        if pos == "n" and form.endswith("ss"):
            options = [form]
        if options and (best := max(options, key=lambda lemma: rank(form, lemma))) != rule(form):
            table[form] = best
    return table


def main() -> None:
    nouns, verbs = lemmas("n"), lemmas("v")

    def with_s(word: str) -> list[str]:
        if word.endswith("y") and word[-2] not in "aeiou":
            return [word[:-1] + "ies"]
        return [word + "s", word + "es"] if word.endswith(("s", "x", "z", "ch", "sh", "o")) else [word + "s"]

    noun_forms = [form for noun in nouns for form in with_s(noun)]
    noun_forms += [noun[:-3] + "men" for noun in nouns if noun.endswith("man")]
    verb_forms = [form for verb in verbs for form in (*with_s(verb), verb.removesuffix("e") + "ed")]
    verb_forms += [stem + "ing" for verb in verbs for stem in {verb, verb.removesuffix("e")}]
    tenses = corrections(verb_forms, "v", verbs, strip_tense)
    brown_verbs = {
        word.lower() if tag in ("VB", "BE", "DO", "HV") else tenses.get(word.lower()) or strip_tense(word.lower())
        for word, full_tag in brown.tagged_words()
        if (tag := full_tag.partition("-")[0]).startswith(("VB", "BE", "DO", "HV")) and word.isalpha()
    }
    table = {
        "plurals": corrections(noun_forms, "n", nouns, strip_plural),
        "tenses": tenses,
        "nouns": " ".join(sorted(nouns)),
        "brown": " ".join(sorted(brown_verbs)),
    }
    TARGET.write_text(json.dumps(table, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
