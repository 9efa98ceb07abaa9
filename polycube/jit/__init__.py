"""Every use of numba's internals: compiling, caching, and instructions that it does not offer."""
