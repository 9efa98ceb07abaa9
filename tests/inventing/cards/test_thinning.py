from oracles.sliding import assembly

from polycube.inventing.cards.thinning import stands


def test_a_piece_stands_only_on_the_floor_or_on_one_that_stands():
    tower = assembly(*({(0, 0, z), (1, 0, z), (0, 1, z)} for z in range(3)))
    bottom, middle, top = tower.placements
    assert stands(tower.puzzle, [top, middle, bottom]) and stands(tower.puzzle, [])
    assert not stands(tower.puzzle, [bottom, top]) and not stands(tower.puzzle, [middle, top])
