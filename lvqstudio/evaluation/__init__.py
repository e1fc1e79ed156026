"""Folds, scores and checks on the data."""
