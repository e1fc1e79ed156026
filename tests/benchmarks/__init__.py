"""Benchmarks. Run one as `python -m tests.benchmarks.NAME`; it prints figures beside targets."""

from pathlib import Path

SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
