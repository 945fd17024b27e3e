"""The story bible as web pages: served, or written out as a static site."""
