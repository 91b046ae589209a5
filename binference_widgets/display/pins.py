"""A pale copy of the curves at one setting, kept for comparison."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from .controls import Settings

UNDER, OVER = 1.5, 5.5  # the z-order of all the methods' curves lies between these


class Pin:
    def __init__(self, lines: Iterable[Line2D], settings: Settings, label: str) -> None:
        self.settings = settings
        self._copies: list[tuple[Line2D, Line2D, tuple[str, str]]] = []
        for line in lines:
            if line.axes is None or not line.get_visible():
                continue
            copy = Line2D(line.get_xdata(), line.get_ydata())
            copy.update_from(line)
            copy.set(alpha=0.35, label="_pinned")
            if _is_cloud(line):  # Pale dots would vanish among their own kind, so they are hollow.
                copy.set(alpha=0.7, markerfacecolor="white", markeredgewidth=0.8)
            if not any(other.axes is line.axes for other, *_ in self._copies):
                copy.set_label(label)
            line.axes.add_artist(copy)
            self._copies.append((copy, line, _quantities(line)))

    def refresh(self, secrets: Collection[Artist]) -> None:
        for copy, line, quantities in self._copies:
            # On axes that now show other quantities the old curve would mislead.
            copy.set_visible(_quantities(copy) == quantities and line not in secrets)
            # Of two clouds the tighter goes on top, or it would be buried.
            copy.set_zorder(OVER if _is_cloud(line) and _height(copy) < _height(line) else UNDER)

    def remove(self) -> None:
        for copy, *_ in self._copies:
            copy.remove()


def _quantities(line: Any) -> tuple[str, str]:
    return line.axes.get_xlabel(), line.axes.get_ylabel()


def _is_cloud(line: Line2D) -> bool:
    return line.get_linestyle() == "None"


def _height(line: Any) -> float:
    heights = line.get_xydata()[:, 1]
    return float(np.std(heights)) if len(heights) else 0.0
