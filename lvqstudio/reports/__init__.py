"""HTML, PDF and spreadsheet output."""
