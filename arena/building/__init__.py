"""A description in, a command to start out: recipes, toolchains and the cache."""
