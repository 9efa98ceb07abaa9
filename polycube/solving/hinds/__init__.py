"""Ken Hinds's canonical solutions of 3x4x5."""
