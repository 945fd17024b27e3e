"""First look: the main people, their families and their fates, for the author to confirm."""
