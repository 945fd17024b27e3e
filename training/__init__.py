"""The labels that the reader learns from, and the scripts that make its weights."""
