"""The style sheet, the author's style rules, and their breaches."""
