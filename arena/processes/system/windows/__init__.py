"""Windows: job objects, and pipes that cannot be polled."""
