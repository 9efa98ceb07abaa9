"""Input from the window, queued so that it is handled outside VTK, where errors and Ctrl-C work as usual."""

from typing import Any, NamedTuple

_KINDS = {
    **{
        f"{button.title()}Button{event}Event": (kind, button)
        for button in ("left", "middle", "right")
        for event, kind in (("Press", "press"), ("DoubleClick", "press"), ("Release", "release"))
    },
    "MouseMoveEvent": ("move", ""),
    "MouseWheelForwardEvent": ("wheel", "up"),
    "MouseWheelBackwardEvent": ("wheel", "down"),
    "KeyPressEvent": ("key", ""),
    "ExitEvent": ("exit", ""),
}
_SAME_KEYS = {"KP_Enter": "Return", "KP_Add": "plus", "KP_Subtract": "minus", "Page_Up": "Prior", "Page_Down": "Next"}
_SAME_KEYS |= {f"KP_{digit}": str(digit) for digit in range(10)} | {"ISO_Left_Tab": "Tab", "Backspace": "BackSpace"}
_KEY_CAPS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "Prior": "PgUp", "Next": "PgDn", "Escape": "Esc"}
_KEY_CAPS |= {"Return": "Enter", "BackSpace": "⌫", "Delete": "Del", "space": "Space", "plus": "+", "minus": "−"}
_KEY_CAPS |= {"equal": "=", "question": "?", "comma": ",", "period": ".", "bracketleft": "[", "bracketright": "]"}
_TYPED = {"space": " ", "plus": "+", "minus": "-", "comma": ",", "period": ".", "underscore": "_", "slash": "/"}
_TYPED |= {"backslash": "\\", "colon": ":", "asciitilde": "~", "apostrophe": "'", "parenleft": "(", "parenright": ")"}


class Event(NamedTuple):
    """`name` is the button (left, middle, right), the wheel's way (up, down) or the key: r, Left, shift+r, ctrl+z."""

    kind: str
    name: str
    x: int
    y: int
    shift: bool
    ctrl: bool
    text: str = ""  # what the key types


class Events:
    def __init__(self, interactor: Any, scale: int) -> None:
        self._interactor, self._scale = interactor, scale
        self._queue: list[Event] = []
        interactor.SetInteractorStyle(None)
        for name in _KINDS:
            interactor.RemoveObservers(name)
            interactor.AddObserver(name, self._note)

    def take(self) -> list[Event]:
        self._interactor.ProcessEvents()
        events, self._queue = self._queue, []
        if self._interactor.GetDone():  # on macOS the close button sends no event
            events.append(Event("exit", "", 0, 0, False, False))
        return events

    def _note(self, interactor: Any, vtk_name: str) -> None:
        kind, name = _KINDS[vtk_name]
        x, y = interactor.GetEventPosition()
        shift, ctrl = bool(interactor.GetShiftKey()), bool(interactor.GetControlKey())
        text = ""
        if kind == "key":
            name = interactor.GetKeySym() or ""
            name = _SAME_KEYS.get(name, name)
            text = "" if ctrl else name if len(name) == 1 else _TYPED.get(name, "")
            name = name.lower() if len(name) == 1 else name
            # Shift is only named where it has not already chosen the symbol, as it does for ? and +.
            shifted = shift and (name[:1].isupper() or name == "space" or (len(name) == 1 and name.isalpha()))
            name = "ctrl+" * ctrl + "shift+" * shifted + name
        x, y = x // self._scale, (interactor.GetRenderWindow().GetSize()[1] - 1 - y) // self._scale
        if self._queue and self._queue[-1].kind == "move":
            # On X a move reports where the pointer is by the time it is read; other events say where it was.
            move = self._queue.pop()
            if kind != "move":
                self._queue.append(move._replace(x=x, y=y))
        self._queue.append(Event(kind, name, x, y, shift, ctrl, text))


def key_cap(key: str) -> str:
    """A key as the key list shows it."""
    *held, last = key.split("+")
    prefix = "".join({"ctrl": "Ctrl ", "shift": "⇧"}[name] for name in held)
    return prefix + _KEY_CAPS.get(last, last.upper() if len(last) == 1 else last)
