"""Text to claims with spans. No database."""
