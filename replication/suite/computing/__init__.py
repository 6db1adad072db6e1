"""A profile in; evidence out, through the cache."""
