"""What a user has open: data, recipe, runs, undo and saving."""
