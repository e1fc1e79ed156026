"""Lessons and the playground, without their window."""
