"""Reuse detection against its own parts and against baselines: `python -m benchmarks.reuse --help`."""
