"""Choosing samples as prototypes."""
