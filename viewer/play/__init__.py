"""The windows of `cube play` and `cube game`."""
