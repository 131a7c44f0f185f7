"""Vectors as graph properties: a byte for each number, in base 64, which both engines load quickly."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def encode(vectors: NDArray[np.float32], *, unit: bool) -> dict[str, Any]:
    """The `scale` and `codes` of non-zero vectors. With `unit`, they decode to length 1."""
    scales = np.abs(vectors).max(axis=1).astype(float) / 127
    codes = np.rint(vectors / scales[:, None]).astype(np.int8)
    scales = 1 / np.linalg.norm(codes, axis=1) if unit else scales
    return {"scale": scales, "codes": [b64encode(row).decode() for row in codes]}


def decode(rows: Sequence[Mapping[str, Any]]) -> NDArray[np.float32]:
    codes = np.frombuffer(b"".join(b64decode(row["codes"]) for row in rows), np.int8).reshape(len(rows), -1)
    return codes * np.array([row["scale"] for row in rows], np.float32)[:, None]
