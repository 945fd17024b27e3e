"""Find continuity slips.

`checks` runs every check. Some compare facts by rule. The others compare the reading's details: each makes
`Suspect`s, which `weighing` gives a confidence. `rows` applies the author's rulings.
"""
