"""The way from settings to a frame, for the state on show and for any other."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from matplotlib.artist import Artist

from ..core.threads import one_thread
from .controls import ControlSet, Settings
from .layers import Frame, Layers
from .memo import Memo, freeze
from .picture import DRAWING, Picture
from .pins import Pin
from .zoomable import Zoomable

if TYPE_CHECKING:
    from .explorer import Explorer


class Stage:
    """Holds an explorer's figure and memory. Callers hold the DRAWING lock."""

    def __init__(self, explorer: "Explorer", controls: ControlSet) -> None:
        self.explorer, self.controls = explorer, controls
        self.memo, self.picture = Memo(), Picture()
        self.layers = Layers(self.picture)
        self.pinned: Pin | None = None
        self.zoomable: Zoomable | None = None
        self.excuses: list[Artist] = []  # shown only while the truth is hidden
        self._hidden: list[Artist] = []

    def proposed(self, changes: dict[str, Any]) -> Settings:
        """The settings after `changes`, checked."""
        values = vars(self.explorer.settings) | self.controls.checked(changes)
        settings = Settings(**values | self.explorer.settle(Settings(**values), set(changes)))
        self.controls.confirm(settings)
        return settings

    def compute(self, settings: Settings) -> Any:
        with one_thread():
            return freeze(self.explorer.compute(settings))

    def paint(self, result: Any, settings: Settings) -> None:
        for artist in self._hidden:
            artist.set_visible(True)
        with self.zoomable.keeping_zoom() if self.zoomable else nullcontext():
            self.explorer.draw(result, settings)
        secrets = () if settings.show_truth else self.explorer.truth_only
        self._hidden = [artist for artist in secrets if artist.get_visible()]
        for artist in self._hidden:
            artist.set_visible(False)
        for excuse in self.excuses:
            excuse.set_visible(not settings.show_truth)
        if self.pinned:
            self.pinned.refresh(secrets)
        self.picture.arrange(settings.presentation)

    def go_to(self, settings: Settings) -> Any:
        """Compute, move the figure, and return the result."""
        result = self.compute(settings)
        self.paint(result, settings)
        return result

    def come_back(self) -> None:
        self.paint(self.explorer.result, self.explorer.settings)

    @contextmanager
    def excursion(self) -> Iterator[None]:
        """Whatever moves the figure inside, it ends at the state on show."""
        with DRAWING:
            try:
                yield
            finally:
                self.come_back()

    def frame(self, result: Any, settings: Settings) -> Frame:
        """The frame of the figure as it stands."""
        position = self.controls.position(settings)
        readout = self.explorer.describe(result, settings)
        if self.zoomable:
            self.zoomable.redraw()
            return Frame(position, readout)
        return self.layers.frame(position, readout)

    def frame_at(self, name: str, stop: Any) -> Frame:
        settings = self.proposed({name: stop})
        self.memo.learning = False
        try:
            with self.excursion():
                return self.frame(self.go_to(settings), settings)
        finally:
            self.memo.learning = True

    def pin(self, settings: Settings) -> None:
        with self.excursion():
            self.go_to(settings)
            self.unpin()
            lines = self.explorer.pinnable
            if lines is None:
                named = (a for axes in self.picture.axes for a in axes.lines)
                lines = [a for a in named if not str(a.get_label()).startswith("_")]
                lines = [line for line in lines if line not in self.explorer.truth_only]
            main = self.controls.main
            label = f"Pinned at {main.text(getattr(settings, main.name))}"
            self.pinned = Pin(lines, settings, label)

    def unpin(self) -> None:
        if self.pinned:
            self.pinned.remove()
        self.pinned = None

    def still(self, kind: str, dpi: int) -> bytes:
        file = io.BytesIO()
        with DRAWING:
            self.picture.figure.savefig(file, format=kind, dpi=dpi, facecolor="white")
        return file.getvalue()
