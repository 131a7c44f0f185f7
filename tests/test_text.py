import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afford.ingest.lemmas import noun_lemma, verb_lemma
from afford.ingest.paragraphs import canonical
from afford.ingest.sentences import split_sentences, windows
from afford.ingest.shards import SHARD_SIZE, cut_text
from afford.ingest.tokens import tokenize
from tests.support import EXAMPLES

TEXT = st.text(st.sampled_from(list("aT .,!?\"'’-\n\r\t1é\u200b\u0301—")), max_size=80) | st.text(max_size=40)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't, and she can’t.", "I do n't , and she ca n’t ."),
        ("O'Brien's well-known e-mail cannot wait", "O'Brien 's well - known e-mail can not wait"),
        ("Dr. Lee paid $1,000.50 (5%) in the U.S. today", "Dr. Lee paid $ 1,000.50 ( 5 % ) in the U.S. today"),
        ("See https://example.org/a?b=1, or ann@example.org.", "See https://example.org/a?b=1 , or ann@example.org ."),
        ("Wait...what?! “Tea”—no", "Wait ... what ?! “ Tea ” — no"),
    ],
)
def test_tokens_follow_the_treebank(text, expected):
    assert tokenize(text)[0] == expected.split()


@given(TEXT)
def test_tokens_cover_everything_but_space(text):
    tokens, offsets = tokenize(text)
    assert "".join(tokens) == "".join(text.split())
    assert all(text.startswith(token, offset) for token, offset in zip(tokens, offsets, strict=True))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Smith met Dr. J. R. Jones at 5 p.m. on Friday.", "They talked."],
        ["She moved to the U.S.", "The move was hard."],
        ["“Is it tea?” asked the man.", "“It is.”", "He drank it."],
        ['He said "go."', '"No," she said.'],
        ["See Fig. 3 (e.g. the top row).", "It weighs approx. five grams."],
        ["the cat sat.", "the dog barked."],
        ["1. Boil the water.", "So did I.", "We left."],
    ],
)
def test_sentence_boundaries(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end, _ in split_sentences(text)] == sentences


@given(st.lists(st.sampled_from(["a", ",", ";", "and", "The"]), max_size=200))
def test_windows_cover_a_sentence_once(tokens):
    bounds = list(windows(tokens, 0, len(tokens), 30))
    assert [index for start, end in bounds for index in range(start, end)] == list(range(len(tokens)))
    assert all(0 < end - start <= 30 for start, end in bounds)


@pytest.mark.parametrize("width", [30, 45, 60, 72, 80, 120])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_hard_wrapping_changes_nothing(width, newline):
    clean = (EXAMPLES / "high-street.txt").read_text(encoding="utf-8")
    wrapped = "\n".join(textwrap.fill(line, width) for line in clean.split("\n"))
    assert canonical(wrapped.replace("\n", newline)) == canonical(clean)


def test_headings_and_list_items_stay_apart():
    text = "Selling tea\nShops sell tea to anyone who asks for it.\n- green tea\n- black tea"
    assert canonical(text).split("\n\n") == text.split("\n")


@given(TEXT)
def test_canonical_text_is_a_fixed_point(text):
    assert canonical(canonical(text)) == canonical(text)


@pytest.mark.parametrize("unit", ["Cats eat fish.\n\n", "Cats eat fish. ", "cats eat ", "x"])
def test_long_text_is_cut_without_loss(unit):
    text = unit * (3 * SHARD_SIZE // len(unit))
    pieces = list(cut_text(text))
    assert "".join(piece for _, piece in pieces) == text
    assert all(len(piece) <= SHARD_SIZE and text.startswith(piece, start) for start, piece in pieces)


@pytest.mark.parametrize(
    "case",
    "found/VBD/find found/VB/found founded/VBD/found saw/VBD/see saw/VB/saw fell/VBD/fall feed/VBP/feed are/VBP/be "
    "’s/VBZ/be dying/VBG/die hoped/VBD/hope hopped/VBD/hop googled/VBD/google retweeted/VBN/retweet".split(),
)
def test_verb_lemmas_follow_the_tag(case):
    word, tag, lemma = case.split("/")
    assert verb_lemma(word, tag) == lemma


@pytest.mark.parametrize(
    "case",
    "boss/NN/boss bosses/NNS/boss species/NNS/species glasses/NNS/glass men/NNS/man leaves/NNS/leaf news/NN/news "
    "Shops/NNS/shop shops/NN/shop blockchains/NNS/blockchain kubernetes/NN/kubernetes".split(),
)
def test_noun_lemmas(case):
    word, tag, lemma = case.split("/")
    assert noun_lemma(word, tag) == lemma


def test_invisible_characters_are_dropped():
    assert canonical("\x1b[32mThe sh\xadop\x1b[0m\u00a0sells\u200b tea") == "The shop sells tea"
