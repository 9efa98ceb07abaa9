"""Whether a solution comes apart by sliding, and how. Putting it together is the same moves, backwards."""
