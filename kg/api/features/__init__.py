"""One module a feature. Each may have `StoryFields`, `Queries` and `Mutations`, which schema.py joins."""
