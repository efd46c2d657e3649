"""Reading what was handed in, once, into a plain description. Builds and starts nothing."""
