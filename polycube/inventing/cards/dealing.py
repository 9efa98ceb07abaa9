"""Making a deck: thin out many solutions, and choose cards from them that climb evenly from easy to hard."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from polycube.geometry.piece import Placement
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.geometry.symmetry import symmetries
from polycube.inventing.cards.card import Card
from polycube.inventing.cards.grading import expected_tries
from polycube.inventing.cards.thinning import stands, thinned

_HARDEST_SHARE = 1 / 4  # of a deck: these cards are minimal
_REPEAT_COST = 1.0  # an answer seen before counts against a card as much as missing its difficulty by e to this power
_FLOATING_COST = 2.0  # likewise, a starting piece with nothing under it


class CardPool:
    """The cards found so far, no two of which a symmetry of the board carries onto each other."""

    def __init__(self, puzzle: Puzzle, is_unique: Callable[[Puzzle], bool], rng: random.Random) -> None:
        self._puzzle, self._is_unique, self._rng = puzzle, is_unique, rng
        self._symmetries = symmetries(puzzle)
        self._cards: dict[tuple[Placement, ...], Card] = {}

    def __len__(self) -> int:
        return len(self._cards)

    def add(self, answer: Solution) -> None:
        """Add the cards from one way of thinning out a solution, which is first turned at random."""
        answer = turned_at_random(answer, self._rng)
        starts = list(thinned(answer, self._is_unique, self._rng))
        cards = []
        for start in starts:
            to_place = len(answer.placements) - len(start.placed)
            cards.append(Card(start, answer, expected_tries(start, to_place), minimal=start is starts[-1]))
        # A lucky first spot can make a card easier than one that shows more. None may outrank its minimal card.
        for card in cards:
            if card.difficulty <= cards[-1].difficulty:
                self._cards.setdefault(min(self._images(card.puzzle.placed)), card)

    def deal(self, count: int) -> list[Card]:
        """That many cards, easiest first. The pool must hold as many."""
        cards = list(self._cards.values())
        costs = {id(card): 0.0 if stands(self._puzzle, card.puzzle.placed) else _FLOATING_COST for card in cards}
        answers = {id(card): min(self._images(card.answer.placements)) for card in cards}
        chosen: dict[int, Card] = {}
        uses = Counter[tuple[Placement, ...]]()

        def take(choices: Iterable[Card], difficulty: float) -> None:
            def cost(card: Card) -> float:
                miss = abs(math.log(card.difficulty / difficulty))
                return miss + costs[id(card)] + _REPEAT_COST * uses[answers[id(card)]]

            card = min((card for card in choices if id(card) not in chosen), key=cost)
            chosen[id(card)] = card
            uses[answers[id(card)]] += 1

        minimal = [card for card in cards if card.minimal]
        for _ in range(min(math.ceil(count * _HARDEST_SHARE), len(minimal))):
            take(minimal, max(card.difficulty for card in minimal))
        top = min(card.difficulty for card in chosen.values())
        rest = count - len(chosen)
        easier = _easiest([card for card in cards if id(card) not in chosen], top, rest)
        least = min(3, top)  # with fewer pieces to put down, there is nothing to think about
        for step in reversed(range(rest)):
            take(easier, least * (top / least) ** (step / rest))
        if not (hardest := max(chosen.values(), key=_rank)).minimal:  # only in a pool with hardly a card to spare
            del chosen[id(hardest)]
            take([max(minimal, key=_rank)], 1)
        return sorted(chosen.values(), key=_rank)

    def _images(self, placements: Sequence[Placement]) -> list[tuple[Placement, ...]]:
        return [image for symmetry in self._symmetries if (image := symmetry.image(placements)) is not None]


def turned_at_random(answer: Solution, rng: random.Random) -> Solution:
    puzzle = answer.puzzle
    images = (symmetry.image_within(puzzle, answer.placements) for symmetry in symmetries(puzzle))
    return Solution(puzzle, rng.choice([image for image in images if image is not None]))


def numbered(puzzle: Puzzle, cards: Iterable[Card]) -> tuple[Card, ...]:
    """Each with its number, which is also in the name of its puzzle."""
    deck = []
    for number, card in enumerate(cards, 1):
        start = replace(card.puzzle, name=f"{puzzle.name}, card {number}")
        deck.append(replace(card, puzzle=start, answer=replace(card.answer, puzzle=start), number=number))
    return tuple(deck)


def _easiest(cards: Sequence[Card], difficulty: int, least: int) -> list[Card]:
    """The cards up to that difficulty, and as many more as it takes to have `least`."""
    return sorted(cards, key=_rank)[: max(least, sum(card.difficulty <= difficulty for card in cards))]


def _rank(card: Card) -> tuple[int, bool, int]:
    return card.difficulty, card.minimal, -len(card.puzzle.placed)
