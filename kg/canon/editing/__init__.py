"""The author's edits, merges and rulings."""
