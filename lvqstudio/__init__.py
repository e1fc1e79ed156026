"""Prototype-based classifiers that you can see into."""

__version__ = "1.0.0"
