"""Combine language models' readings of scenes with our own reader's, before the author's decisions apply."""
