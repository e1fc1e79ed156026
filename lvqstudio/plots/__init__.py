"""Each figure, written once for the window and the reports."""
