"""The window of an activity: shows its scene, and turns the mouse and keys into what it understands."""

import math
import sys
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from PIL import Image

from polycube.geometry.lattices.base import Cell
from polycube.viewer.render.camera import FACING, OBLIQUE
from polycube.viewer.ui.board import aiming
from polycube.viewer.ui.board.scene_view import SceneView
from polycube.viewer.ui.events import Event
from polycube.viewer.ui.panels import tray
from polycube.viewer.ui.panels.layer_map import LayerMap
from polycube.viewer.ui.panels.overlay import GAP
from polycube.viewer.ui.panels.tray import TrayCard
from polycube.viewer.ui.panels.widgets import PANEL_WIDTH, Canvas
from polycube.viewer.ui.scene import Activity, Key, peeled
from polycube.viewer.ui.window import Window

_TOP, _BOTTOM = 84, 84  # pixels kept for the caption and the tip
_DRAG_PIXELS = 5
_SWITCH_SECONDS = 0.0002  # a frame gives up the interpreter hundreds of times, and waits this long to get it back
_GRID_VIEW = (-72.0, 48.0)  # steeper than a box's, so that a grid is easy to point at
_ARROWS = {"Right": (0, 1), "Left": (0, -1), "Up": (1, 1), "Down": (1, -1)}


def run(activity: Activity, title: str) -> None:
    """Open a window on the activity, until it is closed."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        Controller(activity, Window(title)).window.run()
    finally:
        sys.setswitchinterval(usual)
        activity.close()


class Controller:
    def __init__(self, activity: Activity, window: Window) -> None:
        self.activity, self.window = activity, window
        self.camera, self.overlay = window.stage.camera, window.overlay
        self.scene = activity.scene()
        self.tray: TrayCard | None = None
        self.layer_map: LayerMap | None = None
        self._setting = SceneView(window.stage)
        self._visited = {activity}
        self._framed: object = None
        self._facing: object = "nothing yet"
        self._held: str | None = None
        self._press: tuple[Event, Cell] | None = None  # on the board, and not yet a drag
        self._dragged_to: Event | None = None
        window.on_press, window.on_drag, window.on_release = self._pressed, self._dragged, self._released
        window.on_hover, window.on_click, window.on_wheel = self._hovered, self._clicked, self._wheeled
        window.on_tick, window.on_resize, window.on_close = self._tick, self.refresh, self._close
        self.refresh()

    def refresh(self) -> None:
        while (successor := self.activity.successor) is not self.activity:
            self.activity.successor, self.activity = self.activity, successor
            self._visited.add(successor)
        scene = self.scene = self.activity.scene()
        self._place_cards()
        self._frame()
        self._setting.show(scene)
        self.window.caption(scene.status or scene.title, scene.title if scene.status else "")
        self.window.say(self.activity.notice or scene.tip, math.inf)
        self._bind_keys()

    def cell_at(self, x: float, y: float) -> Cell | None:
        """The cell that a pixel means: in the layer map, or on the board."""
        if self.layer_map and (spot := self.overlay.within("layers", int(x), int(y))):
            return self.layer_map.cell_at(*spot)
        if any(self.overlay.within(card, int(x), int(y)) for card in ("tray", "keys")):
            return None
        scene, eye, ray = self.scene, self.camera.eye, self.camera.ray(x, y)
        ground, carrying = scene.ground, self.activity.carrying
        if ground.normal is not None or ground.sunk:
            return aiming.cell_on_plane(eye, ray, ground, 0.33 if ground.sunk and self._dragged_to else 1.0)
        filled = {cell for part in peeled(scene.parts, scene.layer) for cell in part.cells}
        if scene.ghost and not carrying and (cell := aiming.cell_on_pile(eye, ray, scene.ghost.cells, False)):
            return cell  # a ghost shows through the pieces, so it can be clicked through them
        if ground.endless:
            return aiming.cell_on_pile(eye, ray, filled, carrying) or aiming.cell_on_plane(eye, ray, ground)
        return aiming.cell_in_box(eye, ray, ground.up_to(scene.layer), filled, carrying)

    def _do(self, action: Callable[..., object], *arguments: object) -> object:
        self.activity.notice = ""
        outcome = action(*arguments)
        self.refresh()
        return outcome

    def _tick(self, seconds: float) -> None:
        if self.activity.tick(seconds):
            self.refresh()
        self._setting.follow_camera()

    def _close(self) -> None:
        for activity in self._visited:
            activity.close()

    def _hovered(self, event: Event) -> None:
        if (cell := self.cell_at(event.x, event.y)) != self.activity.cursor:
            self._do(self.activity.point, cell)

    def _pressed(self, event: Event) -> bool:
        self._press = self._dragged_to = None
        if event.name != "left" or event.shift:
            return False
        if self.tray and (spot := self.overlay.within("tray", event.x, event.y)):
            if name := self.tray.name_at(*spot):
                self._dragged_to = event
                self._do(self.activity.pick, name)
            else:
                self._do(self.tray.turn_page, 1)
            return True
        if self.layer_map and (spot := self.overlay.within("layers", event.x, event.y)):
            if (layer := self.layer_map.heading_at(*spot)) is not None:
                self._do(self.activity.show_layer, layer)
                return True
        elif self.scene.ground.normal is None and not self.scene.ground.sunk:
            return False  # a drag turns a solid board; a click comes back as one
        if cell := self.cell_at(event.x, event.y):
            self._press = (event, cell)
        return bool(cell or self.layer_map)

    def _dragged(self, event: Event) -> None:
        if self._press and math.dist(event[2:4], self._press[0][2:4]) > _DRAG_PIXELS:
            press, cell = self._press
            if self.activity.grab(cell):
                self._press, self._dragged_to = None, press
                self.refresh()
        if last := self._dragged_to:
            self._dragged_to = event
            steps = int(math.dist(event[2:4], last[2:4]) / 4) if self.scene.ground.sunk else 0
            for x, y in np.linspace(last[2:4], event[2:4], steps + 1, endpoint=False)[1:]:  # a quick stroke has no gaps
                self.activity.point(self.cell_at(x, y))
            self._do(self.activity.point, self.cell_at(event.x, event.y))

    def _released(self, event: Event) -> None:
        cell, press, dragged = self.cell_at(event.x, event.y), self._press, self._dragged_to
        self._press = self._dragged_to = None
        if dragged:
            self._do(self.activity.release, cell)
        elif press and cell == press[1]:
            self._do(self.activity.click, cell)

    def _clicked(self, event: Event) -> None:
        if event.name == "right":
            self._do(self.activity.turn)
        elif event.name == "left":
            self._do(self.activity.click, self.cell_at(event.x, event.y))

    def _wheeled(self, event: Event) -> object:
        step = 1 if event.name == "down" else -1
        if self.tray and self.overlay.within("tray", event.x, event.y):
            self._do(self.tray.turn_page, step)
            return True
        return self._do(self.activity.spin, step)

    def _arrow(self, key: str) -> None:
        """Move along whichever of the board's axes looks most like the arrow."""
        upward, sign = _ARROWS[key]
        right, up, back = self.camera.axes
        normal = self.scene.ground.normal
        axes = sorted(
            (axis for axis in range(3) if axis != (2 if normal is None else normal)), key=lambda a: -abs(right[a])
        )
        seen = (up - back * (normal is None) if upward else right)[axes[upward]]
        x, y, z = (sign * (1 if seen > 0 else -1) * (axis == axes[upward]) for axis in range(3))
        self.activity.step((x, y, z))

    def _reset_view(self) -> None:
        self._framed, self._facing = None, "nothing yet"

    def _bind_keys(self) -> None:
        window, solid = self.window, self.scene.ground.normal is None
        view = [Key("v Home", "Reset the view", self._reset_view)]
        view += [Key("comma", "Swing left" * solid, partial(self.camera.orbit, 30))]
        view += [Key("period", "Swing right" * solid, partial(self.camera.orbit, -30))]
        window.clear_keys()
        for key in _ARROWS:
            window.bind(key, None, partial(self._do, self._arrow, key))
        for heading, keys in {**self.scene.keys, "View": view}.items():
            if keys:
                window.heading(heading)
            for names, label, action, enabled, lit in keys:
                first, *others = names.split()
                if label or enabled:
                    window.bind(first, label, partial(self._do, action), partial(bool, lit), enabled=enabled)
                    window.bind(others, None, partial(self._do, action), enabled=enabled)

    def _place_cards(self) -> None:
        scene, (width, height) = self.scene, self.window.stage.size
        left, right, bottom = tray.WIDTH + 2 * GAP, PANEL_WIDTH + 2 * GAP, _BOTTOM
        room = height - _TOP - _BOTTOM
        if self.tray is None or self.tray.puzzle is not scene.tray.puzzle or self.tray.room != room:
            self.tray = TrayCard(scene.tray.puzzle, room)
        held = scene.tray.held and scene.tray.held.name
        if held and held != self._held:
            self.tray.reveal(held)
        self._held = held
        self.overlay.place("tray", self.tray.picture(scene.tray), GAP, _TOP)
        self.overlay.place("mood", _mood_bar(scene.mood) if scene.mood else None, GAP - 9, GAP + 3)

        room, ground = width - left - right, scene.ground
        if ground.normal is not None or ground.endless:
            self.layer_map = None
        elif self.layer_map is None or (self.layer_map.ground, self.layer_map.room) != (ground, room):
            self.layer_map = layer_map if (layer_map := LayerMap(ground, room)).legible else None
        if self.layer_map:
            across, down = self.layer_map.size
            bottom += down
            self.overlay.place("layers", self.layer_map.picture(scene), left + (room - across) // 2, height - bottom)
        else:
            self.overlay.place("layers", None)
        self.camera.margins = (left, _TOP, right, bottom)
        self.window.stage.changes += 1

    def _frame(self) -> None:
        """The view changes only when the board or the window does, and never under a drag."""
        ground = self.scene.ground
        if (facing := (ground.normal, ground.endless)) != self._facing:
            self._facing, self._framed = facing, None
            angles = FACING[ground.normal] if ground.normal is not None else _GRID_VIEW if ground.endless else OBLIQUE
            self.camera.azimuth, self.camera.elevation = angles
        if (framed := (ground.bounds.tolist(), self.window.stage.size)) != self._framed and not self._dragged_to:
            self._framed = framed
            turning = ground.normal is None and not ground.endless
            self.window.stage.frame(ground.bounds, 0.98 if ground.endless else 0.9, turning)


@lru_cache
def _mood_bar(colour: str) -> Image.Image:
    canvas = Canvas(5, 46)
    canvas.box(0, 0, 5, 46, 2, colour)
    return canvas.finish()
