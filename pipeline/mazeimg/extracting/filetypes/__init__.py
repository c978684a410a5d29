"""What is known of file types: how they begin, where they end, and how to cut them out of a stream."""
