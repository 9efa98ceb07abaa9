"""The flat cards that lie over the scene."""
