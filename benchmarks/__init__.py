"""The commands behind every published figure. Not installed; see docs/benchmarks.md."""
