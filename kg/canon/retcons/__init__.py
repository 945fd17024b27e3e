"""What a change to the story would break."""
