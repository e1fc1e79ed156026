"""The pages that the rail leads through."""
