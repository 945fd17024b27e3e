"""HTML: a saved web page, or one of an EPUB's pages."""
