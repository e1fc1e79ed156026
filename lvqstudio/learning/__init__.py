"""The mb-GLVQ core."""
