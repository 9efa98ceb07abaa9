"""What a person can do in the window of `cube play` or `cube game`."""
