"""The memory of the filter engine.

The stack opens with the numbers 0, 1, 2, ..., a run of zeros, and a run of scratch words, each as long as the
longest list. Then come the wide levels, each with one plane for each word of the masks, a plane of option numbers
and a list of branches. Narrow levels follow, each with one list of masks and one of branches.
"""

from typing import NamedTuple

import numpy as np

from polycube.jit.bits import ONE
from polycube.jit.compile import helper

ALIGNMENT = 8  # words in the widest vector
LEAST, MOST, USED, ITEM = range(4)  # columns of `bounds`


class Lists(NamedTuple):
    options: int
    can_narrow: bool
    barred: np.ndarray  # all ones for the options that can never be used, and for the padding
    stack: np.ndarray
    counted: np.ndarray
    needs: np.ndarray  # for each wide level, the items that still lack options
    clash: np.ndarray  # the items that the latest choice used up
    reach: np.ndarray  # the union of the options that survive it
    bounds: np.ndarray  # for each bit
    levels: np.ndarray
    narrow_levels: np.ndarray
    wide_bits: np.ndarray  # what each bit of a narrow mask stands for


def aligned_words(count: int, zeroed: bool = False) -> np.ndarray:
    """An array that starts on a cache line."""
    words = (np.zeros if zeroed else np.empty)(count + ALIGNMENT, np.uint64)
    skip = -words.ctypes.data // 8 % ALIGNMENT
    return words[skip : skip + count]


def padded(count: int) -> int:
    """The words that a list takes, with its padding."""
    return (count + 2 * ALIGNMENT - 1) & -ALIGNMENT


room = helper(padded)  # the same, for kernels


@helper
def bit(index: int) -> np.uint64:
    return ONE << np.uint64(index & 63)
