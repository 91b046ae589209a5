"""A legend under a panel, where it covers no data, that follows the panel's labelled artists."""

from collections.abc import Hashable
from functools import lru_cache

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.textpath import text_to_path

from .style import INK, SMALL_SIZE

FONT = FontProperties(family="DejaVu Sans", size=SMALL_SIZE)
# In units of the font's size.
HANDLE, HANDLE_GAP, COLUMN_GAP = 2, 0.5, 1


class PanelLegend:
    def __init__(self, figure: Figure, panel: list[Axes]) -> None:
        self._figure, self._panel = figure, panel
        self._entries: list[Artist] = []
        self._columns = 1
        self.artist: Legend | None = None
        self.state: Hashable = None

    def measure(self, inches: float) -> int:
        """The rows needed. Hidden entries keep their room, so that revealing one moves nothing."""
        children = (child for axes in self._panel for child in axes.get_children())
        artists = (child for child in children if not isinstance(child, Axis | Axes))
        self._entries = [a for a in artists if str(a.get_label() or "_")[0] != "_"]
        # The widest labels decide, since any of the others may be hidden.
        widths = sorted(_width(str(entry.get_label())) for entry in self._entries)
        fitting = (n for n in (4, 3, 2) if n <= len(widths) and sum(widths[-n:]) <= 72 * inches)
        self._columns = next(fitting, 1)
        return -(-len(widths) // self._columns)

    def place(self, centre: float, top: float) -> None:
        shown = [entry for entry in self._entries if entry.get_visible()]
        state = centre, top, self._columns, *((e.get_label(), _look(e)) for e in shown)
        if state == self.state:
            return
        if self.artist:
            self.artist.remove()
        self.state, self.artist = state, None
        if shown:
            self.artist = self._figure.legend(
                handles=shown,
                loc="upper center",
                bbox_to_anchor=(centre, top),
                ncols=self._columns,
                prop=FONT,
                labelcolor=INK,
                frameon=False,
                borderpad=0,
                borderaxespad=0,
                labelspacing=0.4,
                handlelength=HANDLE,
                handletextpad=HANDLE_GAP,
                columnspacing=COLUMN_GAP,
            )


def _look(artist: Artist) -> tuple[str, ...]:
    getters = ("get_color", "get_linestyle", "get_marker")
    return tuple(str(getattr(artist, name)()) for name in getters if hasattr(artist, name))


@lru_cache(maxsize=256)
def _width(label: str) -> float:
    """An entry's width, in points."""
    text = text_to_path.get_text_width_height_descent(label, FONT, False)[0]
    return text + (HANDLE + HANDLE_GAP + COLUMN_GAP) * SMALL_SIZE
