"""A catalogue's fit in words, and the user's own text made safe to show."""

import math
from html import escape

import numpy as np
from matplotlib.font_manager import findfont, get_font

from ..core.predictive import LEAST_IN_GROUP
from ..core.validation import Array
from ..display.aids import count, minus_signs
from .analysis import Analysis
from .export import skipped_table
from .objects import ObjectPosterior

ROWS_SHOWN = 20


def figures(value: float, precision: float) -> str:
    """`value`, written to the second digit of `precision`."""
    if precision <= 0:
        return minus_signs(f"{value:.6g}")
    last = math.floor(math.log10(precision)) - 1
    if -7 < last < 5 and abs(value) < 1e9:
        text = f"{round(value, -last) + 0.0:.{max(-last, 0)}f}"
    else:
        digits = math.floor(math.log10(abs(value) or precision)) - last
        text = f"{value:.{min(max(digits, 0), 15)}e}"
    return minus_signs(text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def axis_label(text: str, most: int) -> str:
    """Short, and with a question mark for each character that the font lacks."""
    font = get_font(findfont("DejaVu Sans"))
    return "".join(c if font.get_char_index(ord(c)) else "?" for c in shortened(text, most))


def error_labels(errors: Array) -> list[str]:
    """Tick labels, of which only the outer two are kept if they are long."""
    labels = [minus_signs(f"{float(f'{error:.2g}'):g}") for error in errors]
    if max(map(len, labels), default=0) > 6:
        labels[1:-1] = [""] * len(labels[1:-1])
    return labels


def object_sentence(shown: ObjectPosterior) -> str:
    who = f"{shortened(shown.name, 40)} (row {shown.row})" if shown.name else f"Row {shown.row}"
    precision = min(filter(None, (shown.lower, shown.upper)), default=0)
    value, lower, upper = (figures(x, precision) for x in (shown.value, shown.lower, shown.upper))
    if not precision:
        return f"{who} is measured exactly, at {value}."
    error = f"± {upper}" if lower == upper else f"+{upper} −{lower}"
    mean, sd = (figures(x, shown.sd) for x in (shown.mean, shown.sd))
    return f"{who} is measured at {value} {error}; among these objects it is at {mean} ± {sd}."


def verdict(analysis: Analysis) -> str:
    check = analysis.prediction
    if check is None:
        if analysis.fit is not None:
            return "There are too few objects to check the fit."
        if analysis.failure:
            return f"There is no band: {analysis.failure}"
        return (
            "To fit these values, choose the column that holds their errors, or in Python set "
            "error to one number for all."
        )
    if not check.passes and analysis.precise:
        return (
            "The fit fails its check. With errors this small, suspect the bins, the prior, or "
            "errors that depend on the value."
        )
    if not check.passes:
        # No direction is named: errors quoted too small also make the precise scatter too little.
        return (
            "The fit fails its check. The errors may be misreported or depend on the value, or "
            "the bins or prior may not suit."
        )
    if len(analysis.catalogue.values) < LEAST_IN_GROUP:
        return "The fit passes its check, a weak one with so few objects."
    return (
        "The fit passes its check, though errors quoted too small can hide in a wider population."
    )


def cautions(analysis: Analysis) -> list[str]:
    """What the picture does not show."""
    catalogue, counts = analysis.catalogue, analysis.counts
    n_objects, said = len(catalogue.values), []
    if catalogue.skipped or (catalogue.notes and analysis.stack is not None):
        said.append(catalogue.account if analysis.stack is not None else catalogue.tally)
    if off_axes := n_objects - int(counts.sum()):
        verb = "lies" if off_axes == 1 else "lie"
        said.append(f"{count(off_axes, 'measured value')} {verb} outside the range.")
    crowded = counts.max() / n_objects
    if n_objects > 1 and not np.ptp(catalogue.values):
        said.append("Every row has the same value: are they different objects?")
    elif crowded > 0.6 and len(counts) > 4 and n_objects > 2:
        can_log = not analysis.log and catalogue.values.min() > 0
        advice = "try log bins" if can_log else "look for outliers, or try more bins"
        said.append(f"One bin holds {crowded:.0%} of the measured values: {advice}.")
    return said


def details(analysis: Analysis, code: str) -> str:
    """HTML: the rows left out, and the code, each folded away."""
    parts = []
    if n_skipped := len(analysis.catalogue.skipped):
        table = skipped_table(analysis.catalogue, ROWS_SHOWN).to_html(index=False, na_rep="")
        more = f"<p>The first {ROWS_SHOWN}; left_out.csv has all.</p>" * (n_skipped > ROWS_SHOWN)
        parts.append((f"{count(n_skipped, 'row')} left out", table + more))
    if code:
        parts.append(("The code for this fit", f"<pre>{escape(code)}</pre>"))
    folded = "".join(f"<details><summary>{t}</summary>{body}</details>" for t, body in parts)
    return f'<div class="jp-RenderedHTMLCommon" style="line-height: 1.5">{folded}</div>'
