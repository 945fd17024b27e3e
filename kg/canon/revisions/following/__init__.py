"""Keep the author's decisions attached to the text when a new draft renames, rewords or splits it."""
