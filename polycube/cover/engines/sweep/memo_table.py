"""The table of counts that the memo engine's threads share. It is lossy, but never wrong.

An entry holds its whole key, so a hit is exact. A thread locks an entry to write it or to read a hit, and takes
one that is locked for a miss. Of the two entries in a bucket, the one with the smaller subtree is replaced.
"""

import threading

import numpy as np

from polycube.cover.engines.filter.lists import aligned_words
from polycube.jit.bits import load, release, swap_if_equal
from polycube.jit.compile import helper, signed

# An entry is a tag, a window, counters and the limbs of a count. From the top, a tag holds the size of the subtree
# (the leading bits of a float), the place (which problem and position) and a lock.
_KEY_WORDS = 3
_LOCK = np.uint64(1)
_SIZE = np.uint64(0xFFFF_FFFF_0000_0000)
_GROWTH, _SMALLEST = 8, 1 << 20


class MemoTable:
    """Starts small, and starts afresh at a larger size whenever it fills, so that easy puzzles touch little memory."""

    def __init__(self, memory: int) -> None:
        self._lock = threading.Lock()
        # While one table gives way to the next, both exist.
        self._sizes = [memory * _GROWTH // (_GROWTH + 1)]
        while self._sizes[-1] // _GROWTH >= _SMALLEST:
            self._sizes.append(self._sizes[-1] // _GROWTH)
        self._renew(limbs=1)

    def note_stores(self, stores: int) -> None:
        with self._lock:
            words, limbs = self.current
            self._stores += stores
            if len(self._sizes) > 1 and 2 * self._stores > len(words) // (_KEY_WORDS + limbs):
                self._sizes.pop()
                self._renew(limbs)

    def widen(self, overflowed: int) -> None:
        """Make room for counts that did not fit in `overflowed` limbs."""
        with self._lock:
            if self.current[1] == overflowed:
                self._renew(2 * overflowed + _KEY_WORDS)

    def _renew(self, limbs: int) -> None:
        bucket = 2 * (_KEY_WORDS + limbs)
        self.current = aligned_words(max(self._sizes[-1] // 8 // bucket, 1) * bucket, zeroed=True), limbs
        self._stores = 0


@helper
def bucket_count(words: np.ndarray, limbs: int) -> np.uint64:
    return np.uint64(min(len(words) // (2 * (_KEY_WORDS + limbs)), 0xFFFF_FFFF))


@helper
def bucket_of(buckets: np.uint64, limbs: int, place: int, window: np.uint64, counters: np.uint64) -> int:
    mixed = window * np.uint64(0x9E3779B97F4A7C15) + np.uint64(place)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93) + counters
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return signed((mixed >> np.uint64(32)) * buckets >> np.uint64(32)) * 2 * (_KEY_WORDS + limbs)


@helper
def look_up(
    words: np.ndarray, limbs: int, bucket: int, place: int, window: np.uint64, counters: np.uint64, count: np.ndarray
) -> float:
    """Copy a state's count and return the size of its subtree, or return 0. Places start at 1."""
    for at in (bucket, bucket + _KEY_WORDS + limbs):
        tag = load(words, at)
        differs = (
            (tag & ~_SIZE ^ np.uint64(2 * place)) | (load(words, at + 1) ^ window) | (load(words, at + 2) ^ counters)
        )
        if not differs and swap_if_equal(words, at, tag, tag | _LOCK):
            intact = load(words, at + 1) == window and load(words, at + 2) == counters
            for limb in range(limbs):
                count[limb] = load(words, at + _KEY_WORDS + limb)
            release(words, at, tag)
            if intact:
                return np.uint64(tag & _SIZE).view(np.float64)
    return 0.0


@helper
def store(
    words: np.ndarray,
    limbs: int,
    bucket: int,
    place: int,
    window: np.uint64,
    counters: np.uint64,
    count: np.ndarray,
    size: float,
) -> None:
    other = bucket + _KEY_WORDS + limbs
    at = bucket if load(words, bucket) <= load(words, other) else other
    tag = load(words, at) & ~_LOCK
    if swap_if_equal(words, at, tag, tag | _LOCK):
        words[at + 1], words[at + 2] = window, counters
        for limb in range(limbs):
            words[at + _KEY_WORDS + limb] = count[limb]
        release(words, at, np.float64(size).view(np.uint64) & _SIZE | np.uint64(2 * place))
