"""One kind of fact a file. A rule says what is claimed; it never asks who vouches for it."""
