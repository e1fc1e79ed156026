"""Lessons: small scenes that run on the real core."""

LESSON_SUFFIX = ".lvqlesson"
