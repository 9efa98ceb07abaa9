"""The grids that cells lie on."""
