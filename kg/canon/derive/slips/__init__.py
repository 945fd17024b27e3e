"""Find continuity slips. Each module checks one kind, and `rows` applies the author's rulings."""
