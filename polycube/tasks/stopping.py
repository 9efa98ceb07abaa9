"""A stop signal with a time limit."""

from threading import Event

from polycube.clock import search_clock


class TimedStop(Event):
    """Reads as set once `outer` is set or the time is up. It goes by the search clock, so compiling does not count.

    It must be polled with `is_set`, as the searches do: nothing wakes a thread that waits on it.
    """

    def __init__(self, seconds: float | None = None, outer: Event | None = None) -> None:
        super().__init__()
        self._deadline = None if seconds is None else search_clock() + seconds
        self._outer = outer

    def is_set(self) -> bool:
        return (
            super().is_set()
            or (self._outer is not None and self._outer.is_set())
            or (self._deadline is not None and search_clock() >= self._deadline)
        )
