"""Frames made ahead of the hand, one per turn of the kernel's event loop."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from .controls import Control, ControlSet, Settings, Slider
from .layers import Frame
from .picture import DRAWING

# Seconds. After a change, leave the kernel free in case the hand has not stopped.
REST, LONG_REST = 0.2, 1.0
# A frame that needs more than this would hold up a control, so the rest are left to be asked for.
DEAREST_FRAME = 0.4
SEND_EVERY = 0.12
# When the machine is short of cores, give way for this many times as long as we had to wait.
GIVE_WAY, LONGEST_PAUSE = 8, 2.0

# A control's name and a value for it, with the other controls as they stand.
Stop = tuple[str, Any]


class Ahead:
    """Covers the slider in hand, the next click on any quick control, and the main slider.

    It is idle until a browser asks for frames.
    """

    def __init__(
        self,
        controls: ControlSet,
        make: Callable[[str, Any], Frame],
        send: Callable[[list[Frame]], None],
    ) -> None:
        self._controls, self._make, self._send = controls, make, send
        self._loop: asyncio.AbstractEventLoop | None = None
        self._queue: deque[Stop] = deque()
        self._made: set[Stop] = set()
        self._batch: dict[Stop, Frame] = {}
        self._held: list[Control] = []
        self._due = self._rested_at = self._sent_at = 0.0
        self._running = False

    def start(self, settings: Settings) -> None:
        """Begin afresh, on the loop that is handling the browser's message."""
        loop = asyncio.get_running_loop()
        if loop is not self._loop:
            self._loop, self._running = loop, False
        self.plan(settings, [])
        self._rested_at = 0.0

    def plan(self, settings: Settings, changed: Sequence[Control]) -> None:
        """Follow a change of settings."""
        moved = changed[0] if len(changed) == 1 else None
        # A control's move leaves its own frames good and outdates all others.
        self._made = {stop for stop in self._made if moved and stop[0] == moved.name}
        self._batch = {stop: frame for stop, frame in self._batch.items() if stop in self._made}
        self._made |= {(name, getattr(settings, name)) for name in self._controls.readable}
        self._rested_at = time.monotonic() + (LONG_REST if self._controls.main.slow else REST)
        self.take_hold(settings, moved)

    def take_hold(self, settings: Settings, control: Control | None) -> None:
        """Put a control's frames first, if it is a quick slider."""
        if self._loop is None or self._loop.is_closed():
            return
        self._held = [control] if isinstance(control, Slider) and not control.slow else []
        clicked = [c for c in self._controls.values() if not (c.slow or isinstance(c, Slider))]
        in_order = *self._held, *clicked, self._controls.main
        wanted = ((c.name, value) for c in in_order for value in c.next_values(settings))
        self._queue = deque(stop for stop in dict.fromkeys(wanted) if stop not in self._made)
        if not self._running:
            self._running = True
            self._loop.call_soon_threadsafe(self._turn, self._loop)

    def stop(self) -> None:
        self._loop = None

    def _turn(self, loop: asyncio.AbstractEventLoop) -> None:
        with DRAWING:
            if loop is not self._loop:
                return
            if self._may_make_one():
                self._make_one()
            if self._batch and (not self._queue or time.monotonic() > self._sent_at + SEND_EVERY):
                self._send(list(self._batch.values()))
                self._batch, self._sent_at = {}, time.monotonic()
            self._running = bool(self._queue)
            if self._running:
                # Never zero: the kernel needs a few turns to take a waiting message off its socket.
                loop.call_later(0.001 if self._may_make_one() else 0.02, self._turn, loop)

    def _may_make_one(self) -> bool:
        if not self._queue:
            return False
        # The next move would outdate all but the held slider's frames, so those others wait.
        in_hand = self._controls[self._queue[0][0]] in self._held
        return time.monotonic() >= max(self._due, 0.0 if in_hand else self._rested_at)

    def _make_one(self) -> None:
        started, cpu = time.monotonic(), time.thread_time()
        stop = self._queue.popleft()
        self._made.add(stop)
        # The error shows if the user goes to that stop.
        with suppress(Exception):
            self._batch[stop] = self._make(*stop)
        now, cost = time.monotonic(), time.thread_time() - cpu
        if cost > DEAREST_FRAME:
            self._queue.clear()
        waited = max(now - started - cost, 0.0)
        self._due = now + min(GIVE_WAY * waited, LONGEST_PAUSE)
