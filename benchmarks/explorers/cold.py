"""From a cold kernel to the first picture."""

import os
import pickle
import tempfile
from pathlib import Path

import numpy as np

import binference_widgets as bw
from benchmarks.explorers.cases import controls_of
from benchmarks.rig.kernel import COLD_BASELINE, kernel
from benchmarks.rig.session import CORE


def cold(names):
    os.sched_setaffinity(0, {CORE})
    for name in (name for name in names if not controls_of(name).slow):
        with tempfile.NamedTemporaryFile() as file:
            figure = pickle.loads(pickle.dumps(getattr(bw, name)().figure))
            for axes in figure.axes:
                for axis in (axes.xaxis, axes.yaxis):
                    # A formatter of ours would import the package into the baseline.
                    if hasattr(formatter := axis.get_major_formatter(), "func"):
                        ticks, limits = axis.get_majorticklocs(), axis.get_view_interval().copy()
                        axis.set_ticks(ticks, formatter.format_ticks(ticks), minor=False)
                        axis.set_major_formatter("{x:g}")
                        axis.set_view_interval(*limits, ignore=True)
            Path(file.name).write_bytes(pickle.dumps(figure))
            codes = (
                f"import binference_widgets as bw\nbw.{name}()",
                COLD_BASELINE.format(path=file.name),
            )
            times = []
            for code in codes * 5:
                with kernel() as run:
                    times.append(run(code)[0])
        ours, theirs = np.median(times[::2]), np.median(times[1::2])
        print(
            f"{name:20} {ours:.2f} s against {theirs:.2f} s: {ours / theirs:.2f} times", flush=True
        )
