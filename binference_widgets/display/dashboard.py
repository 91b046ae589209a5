"""An explorer's widgets: how they are laid out, and how their changes reach it."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from .controls import ControlSet, Settings, Slider
from .picture import DRAWING

if TYPE_CHECKING:
    from .explorer import Explorer

IN_VIEW = 4
# Seconds that a slow slider must rest before its value is worked on. A click need not wait.
SETTLE = 0.15
# Milliseconds for the play button to cross the main slider, and its least and most for one stop.
PLAY_TIME, QUICKEST_STOP, SLOWEST_STOP = 10_000, 50, 1500


def _box(kind: type, css_class: str, children: Iterable[widgets.Widget]) -> widgets.Widget:
    return kind(tuple(children)).add_class(css_class)


class Dashboard:
    def __init__(self, explorer: "Explorer", controls: ControlSet) -> None:
        main = controls.main
        self._explorer, self._controls, self._main = explorer, controls, main
        self._showing = self.from_browser = False
        self._pending: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self.widgets = {name: control.make_widget() for name, control in controls.items()}
        for name, widget in self.widgets.items():
            widget.description = controls[name].label
            widget.add_class("bw-control").add_class(f"bw-control-{name}")
            widget.observe(partial(self._moved, name), "value")

        pace = SLOWEST_STOP if main.slow else max(PLAY_TIME // len(main.stops), QUICKEST_STOP)
        # The view's script links this to the main slider.
        self.play = widgets.Play(interval=min(pace, SLOWEST_STOP), show_repeat=False)
        self.new_sample = self._button("New sample", explorer.new_sample).add_class("bw-new-sample")
        self.pin = self._button(
            "Pin", lambda: (explorer.unpin if explorer.pinned else explorer.pin)()
        )
        self.pin.tooltip = "Keep a pale copy of the present curves for comparison"
        self.reset = self._button("Reset", explorer.reset)

    def _button(self, label: str, action: Callable[[], object]) -> widgets.Button:
        def clicked(_: widgets.Button) -> None:
            with self._explorer.attempt():
                action()

        button = widgets.Button(description=label)
        button.on_click(clicked)
        return button

    def lay_out(self, display: Iterable[widgets.Widget]) -> list[widgets.Widget]:
        explorer, by_name = self._explorer, self.widgets
        common = {self._main.name, "seed", "show_truth"}
        others = [name for name in by_name if name not in common]
        in_view = [name for name in others if not self._controls[name].folded][:IN_VIEW]
        folded = [name for name in others if name not in in_view]
        toolbar = [self.pin, self.reset]
        if explorer.simulated:
            toolbar = [self.new_sample, by_name["seed"], by_name["show_truth"], *toolbar]
        else:
            folded.append("seed")
        more = _box(widgets.Box, "bw-controls", (by_name[name] for name in folded))
        return [
            widgets.Label(explorer.title).add_class("bw-title"),
            _box(widgets.HBox, "bw-main", [self.play, by_name[self._main.name]]),
            *display,
            _box(widgets.Box, "bw-controls", (by_name[name] for name in in_view)),
            _box(widgets.Box, "bw-toolbar", [*toolbar, *explorer.extras()]),
            widgets.Accordion([more], titles=("More controls",)),
        ]

    def show(self, settings: Settings) -> None:
        """Put every widget at its setting, except one that the user is still moving."""
        with self._quietly():
            for name, control in self._controls.items():
                if name not in self._pending:
                    control.show(self.widgets[name], getattr(settings, name), settings)
        self.pin.description = "Unpin" if self._explorer.pinned else "Pin"

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        self._showing = True
        try:
            yield
        finally:
            self._showing = False

    def _moved(self, name: str, _: Any) -> None:
        with DRAWING:
            if self._showing:
                return
            widget, control = self.widgets[name], self._controls[name]
            # ipywidgets holds this lock only while it applies a message from the browser.
            if not widget._property_lock:
                with self._reverting():
                    self._explorer.update(**{name: control.read(widget)})
                return
            self._pending.add(name)
            if self._timer:
                self._timer.cancel()
            if control.slow and isinstance(control, Slider) and (loop := _running_loop()):
                self._timer = loop.call_later(SETTLE, self._apply_pending)
            else:
                # The browser holds back all but its latest value until this returns.
                self._apply_pending()

    def _apply_pending(self) -> None:
        with DRAWING, self._explorer.attempt(), self._reverting():
            names, self._pending, self.from_browser = self._pending, set(), True
            try:
                self._explorer.update(**{n: self._controls[n].read(self.widgets[n]) for n in names})
            finally:
                self.from_browser = False

    @contextmanager
    def _reverting(self) -> Iterator[None]:
        """A stock widget would keep the value that was refused."""
        try:
            yield
        except BaseException:
            self.show(self._explorer.settings)
            raise

    def forget_pending(self, names: Iterable[str]) -> None:
        self._pending -= set(names)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        for widget in (self.play, self.new_sample, self.pin, self.reset, *self.widgets.values()):
            close_widget(widget)


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def close_widget(widget: widgets.Widget) -> None:
    """Close a widget and all that it holds; `close` alone leaves children and layouts alive."""
    parts = [getattr(widget, name, None) for name in ("layout", "style", "toolbar")]
    for part in (*getattr(widget, "children", ()), *parts):
        if isinstance(part, widgets.Widget):
            close_widget(part)
    widget.unobserve_all()
    widgets.Widget.close(widget)
