"""What the names of columns say: which is meant, and which hold errors of which."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_UNIT = re.compile(r"(?<=\S)\s+[(\[].*[)\]]$|(?<=\w)\[\D*\]$")
_WORDS: tuple[str, ...] = ("uncertainty", "uncert", "stderr", "stddev", "errors", "error")
_WORDS += ("sigma", "err", "unc", "sig", "std", "σ", "±")
_ERROR_WORD = re.compile("|".join(_WORDS))
# Short words count only where they stand alone, as in e_Vmag or effect_se.
_SHORT_WORD = re.compile(r"^(e|sem?|sd)[_ .]+(?=.)|(?<=.)[_ .]+(e|sem?|sd)$")
_SAYS_ERROR = re.compile(rf"(?<![^\W\d_])({'|'.join(_WORDS)}|sem?|sd|yerr)(?![^\W\d_])")
_SIDE = re.compile(
    r"(?P<plus>(?<=err)1$|(?<=error)1$|upper|plus|high|pos|max|hi|up|(?<=err)_?[pu]$|\+)"
    r"|(?P<minus>(?<=err)2$|(?<=error)2$|lower|minus|down|low|neg|min|lo|(?<=err)_?[ml]$|-$|^-)"
)
_PLACE_OR_TIME = re.compile(r"(ra|de|dec)(j2000|icrs|deg)?|gl(on|at)|[xy](win)?image|[mhb]?jd|time")
_COUNTER = re.compile(r"n(obs|um|umber)?|count|id|index|flags?|year")
_NOT_ONE_SIGMA = {
    "a percentage": r"%|percent|(?<![a-z])pct",
    "a relative error": r"(?<![a-z])(rel(ative)?|frac(tional)?)(err|unc|(?![a-z]))",
    "an error in the logarithm": r"(?<![a-z])(dex(?![a-z])|log)",
    "a signal-to-noise ratio": r"over[_ ]?err|^(?!.*(err|sig|unc)).*(?<![a-z])s[/2]?nr?(?![a-z])",
    "a variance or a weight": r"(?<![a-z])(i?var(iance)?|weights?)(?![a-z])",
    "more than one standard deviation": r"(?<![\d.])([23][ _-]?(σ|sig|s[de]?\b)|9[05](?!\d))",
}
# Units that end a name, as in mass_kg. Those of a kind differ only by a factor.
_SUFFIXES = (
    "kg g mg ug",
    "km m cm mm um nm au pc kpc mpc",
    "s ms us ns min h hr day days yr myr gyr",
    "rad deg arcmin arcsec mas",
    "jy mjy ujy njy",
    "kms ms cms",
    "ev kev mev gev",
    "mag mmag",
)


class Pair(NamedTuple):
    """A column of values, and that of its errors or the (minus, plus) columns."""

    value: str
    error: str | tuple[str, str]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def key(name: str) -> str:
    """A name without its unit, letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", _UNIT.sub("", _folded(name)))


def find_column(wanted: object, names: Sequence[str], argument: str) -> str:
    """The one column that `wanted` means. Case, spaces and a unit matter only to break a tie."""
    text = " ".join(str(wanted).split())
    for form in (
        str,
        _folded,
        lambda name: re.sub(r"[\s_]", "", _folded(name)),
        lambda name: re.sub(r"[\s_]", "", _UNIT.sub("", _folded(name))),
        # Each accented letter of a file that is not UTF-8 has been read as "�".
        lambda name: name.encode("ascii", "replace").lower() if "�" in "".join(names) else name,
    ):
        found = [name for name in names if form(name) == form(text)]
        if len(found) == 1:
            return found[0]
        if found:
            raise ValueError(f"{argument}={wanted!r} is ambiguous: it could be {listed(found)}")
    raise ValueError(f"{argument}={wanted!r} is not a column. The columns are {listed(names)}")


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names))


def two_sided(names: Sequence[str]) -> list[tuple[str, str]]:
    """The (minus, plus) columns of asymmetric errors: `e_x` and `E_x`, `xerr2` and `xerr1`..."""
    found = [(name, "E" + name[1:]) for name in names if name[:2] == "e_"]
    found = [pair for pair in found if pair[1] in names]
    sides: dict[str, dict[str | None, str]] = {}
    for name in names:
        for side, rest in _without_side(name):
            sides.setdefault(rest, {})[side] = name
    return found + [(side["minus"], side["plus"]) for side in sides.values() if len(side) == 2]


def _without_side(name: str) -> list[tuple[str | None, str]]:
    text = _UNIT.sub("", _folded(name))
    if not (_ERROR_WORD.search(text) or _SHORT_WORD.search(text)):
        return []
    return [(m.lastgroup, text[: m.start()] + text[m.end() :]) for m in _SIDE.finditer(text)]


def _subjects(error_name: str) -> list[str]:
    """The keys of the columns whose errors this one could hold, likeliest first."""
    text = _UNIT.sub("", _folded(error_name))
    found = [text[: m.start()] + text[m.end() :] for m in _ERROR_WORD.finditer(text)]
    found += [_SHORT_WORD.sub("", text, count=1)] if _SHORT_WORD.search(text) else []
    found += [text[1:]] if re.match(r"[deδ][\w ]", text) else []
    keys = [key(subject) for subject in found if key(subject)]
    return keys + [subject + "mag" for subject in keys]


def likely_pairs(names: Sequence[str]) -> list[Pair]:
    """The pairs of value and error that these names of numeric columns suggest, best first."""
    errors: dict[str, tuple[str | tuple[str, str], list[str]]] = {n: (n, [n]) for n in names}
    for minus, plus in two_sided(names):
        errors.pop(plus, None)
        errors[minus] = (minus, plus), [minus, *(rest for _, rest in _without_side(minus))]
    place = {name: i for i, name in enumerate(names)}
    by_key: dict[str, list[str]] = {}
    for name in names:
        by_key.setdefault(key(name), []).append(name)

    named, unclaimed = [], []
    for error, spellings in errors.values():
        subjects = [subject for spelling in spellings for subject in _subjects(spelling)]
        says_error = any(_SAYS_ERROR.search(_folded(spelling)) for spelling in spellings)
        values = next((by_key[subject] for subject in subjects if subject in by_key), [])
        first = min(place[column] for column in error_columns(error))
        before = next((n for n in names[:first][::-1] if not _COUNTER.fullmatch(key(n))), "")
        if says_error and not _SAYS_ERROR.search(_folded(before)):
            # An error usually follows its value: in "H_i, sig_i" it is not that of the column i.
            values = [before] if _short_names(before) & set(subjects) else values
        if values:
            # Omega and omega share a key.
            named.append(Pair(min(values, key=lambda value: abs(first - 1 - place[value])), error))
        elif says_error:
            # With nothing before it, as when the columns are reversed, look just after it.
            after = names[min(len(error_columns(error)), len(names) - 1)]
            unclaimed.append((Pair(before or after, error), subjects))

    pairs = named + [pair for pair, _ in unclaimed]
    taken = {pair.value for pair in named}
    as_errors = {name for pair in pairs for name in error_columns(pair.error)}
    # A bare "error" goes with its neighbour, unless it has an error itself, as a "sigma" may.
    named += [
        pair
        for pair, subjects in unclaimed
        if (not subjects or len(pairs) == 1)
        and pair.value not in taken | as_errors
        and taken.isdisjoint(error_columns(pair.error))
    ]
    return sorted(named, key=lambda pair: bool(_PLACE_OR_TIME.fullmatch(key(pair.value))))


def doubt(value: str, error: object) -> str:
    """Why the name of `error` does not suggest a standard deviation of `value`, if it does not."""
    for name in error_columns(error):
        # The 2 of W2_sigma belongs to W2.
        rest = _folded(name).replace(_folded(value), " ") if len(value) > 1 else _folded(name)
        for meaning, pattern in _NOT_ONE_SIGMA.items():
            if re.search(pattern, rest) and not re.search(pattern, _folded(value)):
                return f"{name!r} looks like {meaning}"
        if "log" in key(value) and key(value).replace("log", "") in _subjects(name):
            return f"{name!r} may not be the error of the logarithm"
    suffixes = {_suffix(name) for name in (value, *error_columns(error))}
    if len(suffixes) == 2 and any(suffixes <= set(kind.split()) for kind in _SUFFIXES):
        return f"{error!r} looks like an error in another unit"
    return ""


def _suffix(name: str) -> str:
    _, *rest = re.split(r"[_ ]", _folded(name))
    return rest[-1] if rest else ""


def _short_names(name: str) -> set[str]:
    """The words of a name, its key and its initials: "radial velocity" may be called rv."""
    words = re.findall(r"[^\W_]+", _UNIT.sub("", _folded(name)))
    return {*words, key(name), "".join(word[0] for word in words)}


def error_columns(error: object) -> tuple[str, ...]:
    """The none, one or two names in a choice of error."""
    return (error,) if isinstance(error, str) else error if isinstance(error, tuple) else ()
