"""The wire: requests, replies and their schema, as pydantic models. Knows nothing of processes."""
