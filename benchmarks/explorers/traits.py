"""Each control set from Python."""

import os
import time
from contextlib import closing

import numpy as np

import binference_widgets as bw
from benchmarks.explorers.cases import moves, states, summarise
from benchmarks.rig import baselines
from benchmarks.rig.session import CORE


def seconds(function, **settings):
    started = time.perf_counter()
    try:
        function(**settings)
    except ValueError:  # real data may refuse a setting
        return np.nan
    return time.perf_counter() - started


def traits(names):
    os.sched_setaffinity(0, {CORE})
    rows = []
    for name in names:
        for state, settings in states(name).items():
            with closing(getattr(bw, name)(**settings)) as explorer:
                redraw = baselines.redrawer(name)
                for control in explorer.controls:
                    redraw(**vars(explorer.settings))
                    changes = [{control: value} for value in moves(explorer, control, 5)]
                    times = [(seconds(explorer.update, **c), seconds(redraw, **c)) for c in changes]
                    if np.isfinite(times).any():
                        rows.append((name, state, control, *np.nanmedian(times, axis=0)))
                    explorer.reset()
    summarise(rows)
