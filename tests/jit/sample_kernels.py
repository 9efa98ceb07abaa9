from polycube.jit.compile import kernel, vectorised
from polycube.jit.vectors import copy_clear, rarest


@kernel
def vector_step(words, count, mask):
    return rarest(words, count, copy_clear(words, 0, 0, count, count, mask), mask)


@kernel
def mixed(pair, grid, flag, small, real, unsigned):
    pair.out[0], pair.out[1], pair.out[2] = pair.number, grid[1, 0], len(grid[0]) + flag
    pair.out[3], pair.out[4] = small, unsigned >> unsigned % 64
    return real / 2


@kernel
def double_plainly(words):
    for index in range(len(words)):
        words[index] += words[index]


@kernel
@vectorised
def double_in_vectors(words):
    for index in range(len(words)):
        words[index] += words[index]
