"""Which labeller this is, without the cost of loading it."""

from pathlib import Path

MODEL = Path(__file__).parent / "data" / "labeller.onnx"

# Change this with the model, or with any rule that changes a text's frames: knowledge bases record it.
LABELLER = "afford-srl-1"
