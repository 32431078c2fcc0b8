"""featR's selectors and their result."""
