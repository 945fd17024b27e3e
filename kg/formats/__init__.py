"""Bytes to manuscripts and story files, and back."""
