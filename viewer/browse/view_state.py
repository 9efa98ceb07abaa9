"""Moved to `viewer.model.view_state`."""

from polycube.viewer.model.view_state import MOST_EXPLOSION, adding_order, empty_cells

__all__ = ["MOST_EXPLOSION", "adding_order", "empty_cells"]
