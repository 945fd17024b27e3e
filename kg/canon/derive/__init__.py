"""Work out a whole bible from the text, its reading and the decisions. No database."""
