"""A view, written as a story file or in another format."""
