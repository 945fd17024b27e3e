"""Questions in plain words, understood with no language model."""
