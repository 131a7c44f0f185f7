"""Vector files: word2vec (text or binary), GloVe, fastText (.vec or .bin), and spaCy pipelines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from afford.ingest.formats.stream import ReadOptions, Stream
from afford.ingest.sources import Source
from afford.store.errors import AffordError, BadInput

Table = tuple[list[str], NDArray[Any]]
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def read_vectors(name: str, wanted: Callable[[int, str], bool]) -> Table:
    """The words that are `wanted`, given their rank and text, with their vectors."""
    path = Path(name)
    try:
        if not path.is_file():
            words, matrix = _spacy(name)
        else:
            with Source(name, path).stream(ReadOptions(), Counter()) as stream:
                if stream.head.startswith(_FASTTEXT_MAGIC) or (
                    re.match(rb"\d+ \d+\n", stream.head) and _BINARY.search(stream.head[:4000])
                ):
                    words, matrix = _binary(path, stream.head)
                else:
                    words, matrix = _text(stream, wanted)
        rows = [rank for rank, word in enumerate(words) if wanted(rank, word)]
        if not np.isfinite(matrix := matrix[rows]).all():
            raise BadInput("it holds values that are not finite numbers")
        return [words[row] for row in rows], matrix
    except BadInput as error:
        raise AffordError(f"{name}: {error}") from error


def _text(stream: Stream, wanted: Callable[[int, str], bool]) -> Table:
    """Not gensim's reader, which fails on the words with spaces that GloVe's files have."""
    lines = ((number, line.rstrip()) for number, line in enumerate(stream.lines(), 1) if line.strip())
    number, first = next(lines, (0, ""))
    expected = None
    if header := re.fullmatch(r"(\d+)[ \t](\d+)", first):
        expected, size = map(int, header.groups())
    else:
        size = len(re.findall(r"[ \t]+[^ \t]+", first))
        lines = (line for line in chain([(number, first)], lines))
    if size < 2:
        raise BadInput("it does not start with a word and its vector")
    words, rows, rank = [], [], -1
    for rank, (number, line) in enumerate(lines):
        word, *values = line.replace("\t", " ").rsplit(" ", size)
        try:
            if len(values) != size:
                raise ValueError
            if wanted(rank, word):
                rows.append(np.array(values, dtype=np.float32))
                words.append(word)
        except ValueError:
            raise BadInput(f"line {number} is not a word followed by {size} numbers") from None
    if expected is not None and rank + 1 < expected:
        raise BadInput(f"it is truncated: its header promises {expected:,} words, and it has {rank + 1:,}")
    return words, np.array(rows, dtype=np.float32).reshape(-1, size)


def _binary(path: Path, head: bytes) -> Table:
    from gensim.models import KeyedVectors, fasttext

    try:
        if head.startswith(_FASTTEXT_MAGIC):
            loaded = fasttext.load_facebook_vectors(str(path))
        else:
            loaded = KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")
    except Exception as error:  # gensim reports damage with many types
        raise BadInput(f"it is a damaged binary vector file ({error})") from error
    return loaded.index_to_key, loaded.vectors


def _spacy(name: str) -> Table:
    import spacy

    try:
        vocabulary = spacy.load(name, config={"nlp": {"pipeline": [], "disabled": []}}).vocab
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise BadInput("it is neither a vector file nor a spaCy pipeline") from error
    rows = vocabulary.vectors.key2row
    if not rows:
        raise BadInput("this spaCy pipeline has no word vectors")
    keys = sorted(rows, key=rows.__getitem__)
    return [vocabulary.strings[key] for key in keys], np.asarray(vocabulary.vectors.data)[[rows[key] for key in keys]]
