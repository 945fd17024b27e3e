"""What each character knows, and since when."""
