"""Numbers and labels as every output words them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from replication.stats.effect import Effect
from replication.suite.evidence.provenance import Provenance
from replication.suite.schema import Measured, Result

NONE = "–"
SYMBOLS = {"PASS": "✓", "FAIL": "✗", "INCONCLUSIVE": "?", "NOT RUN": "○", "ERROR": "!"}
SYMBOLS |= {"YES": "✓", "NO": "✗", "UNCLEAR": "?"}
MODEL_WRITTEN = (
    "The text is model-written. Verdicts on it describe that sample only, not the papers."
)
INTERVALS = (
    "Brackets are 95% intervals over lines: they hold for these concepts, languages and encoders. "
    "Where a cell sums up several parts, it gives their range and their intervals' outer ends."
)
EFFECT_COLUMNS = ("Effect", "Ours [95%]", "z", "p", "N", "Published", "Size")


def number(value: float | None) -> str:
    if value is None:
        return NONE
    size = abs(value)
    digits = 4 if size < 0.05 else 3 if size < 1 else 2 if size < 10 else 1
    return _bare(f"{value:.{digits}f}") if size else "0"


def p_value(p: float | None) -> str:
    return NONE if p is None else _bare(f"{p:.2g}")


def z_value(z: float | None) -> str:
    return NONE if z is None else f"{z:.1f}".replace("-", "−")


def _bare(text: str) -> str:
    """Without the leading zero, as the papers write."""
    return "−" * text.startswith("-") + text.removeprefix("-").removeprefix("0")


def span(effects: Sequence[Effect]) -> str:
    """One effect's estimate and interval, or the range of several."""
    estimates = [each.estimate for each in effects if each.estimate is not None]
    if not estimates or len(estimates) < len(effects):
        return "undefined"
    text = " to ".join(dict.fromkeys(map(number, (min(estimates), max(estimates)))))
    ends = [end for each in effects for end in (each.low, each.high) if end is not None]
    return f"{text} [{number(min(ends))}, {number(max(ends))}]" if ends else text


def published(effect: Measured) -> str:
    found = []
    if effect.published is not None:
        found.append(number(effect.published))
    if effect.published_whole_grid is not None:
        found[-1:] = [
            f"{number(effect.published)} (30 cells: {number(effect.published_whole_grid)})"
        ]
    if effect.published_range:
        found.append(" to ".join(map(number, effect.published_range)))
    if effect.published_z is not None:
        found.append(f"z {z_value(effect.published_z)}")
    if effect.published_p is not None:
        found.append(f"p {p_value(effect.published_p)}")
    return ", ".join(found) or NONE


def effect_row(effect: Measured) -> list[str]:
    """The cells under `EFFECT_COLUMNS`."""
    holm = "" if effect.p_holm is None else f" (Holm {p_value(effect.p_holm)})"
    n = NONE if effect.n is None else f"{effect.n:,}"
    test = z_value(effect.z), p_value(effect.p) + holm
    return [effect.name, span([effect]), *test, n, published(effect), effect.size or NONE]


def verdict(name: str | None) -> str:
    return f"{SYMBOLS[name]} {name}" if name else NONE


def tally(results: Sequence[Result]) -> str:
    counts = Counter(str(result.verdict) for result in results)
    return ", ".join(f"{counts[name]} {name}" for name in SYMBOLS if counts[name])


def crosscheck(provenance: Provenance) -> str:
    check = provenance.crosscheck
    if not check.diagrams:
        return "none: this run computed no distances between diagrams"
    return (
        f"{check.diagrams} diagrams differ from ripser's by at most {check.diagram_error:.1e}; "
        f"{check.distances} distances from persim's and scipy's by at most "
        f"{check.distance_error:.1e}"
    )


def provenance_rows(provenance: Provenance, seal: str) -> list[tuple[str, str]]:
    commit = f", commit {provenance.commit}" if provenance.commit else ""
    rows = [
        ("Made", provenance.created),
        ("Command", " ".join(provenance.command)),
        ("Code", f"{provenance.version}, source hash {provenance.code[:12]}{commit}"),
        ("Evidence", f"manifest SHA-256 {seal}"),
        ("Profile", f"{provenance.settings.get('name')}, seed {provenance.seed}"),
        ("Device", f"{provenance.device}, {provenance.threads} threads"),
        ("Packages", ", ".join(f"{name} {v}" for name, v in provenance.packages.items())),
        ("Cross-check", crosscheck(provenance)),
        ("Seconds", ", ".join(f"{stage} {s:g}" for stage, s in provenance.seconds.items())),
    ]
    for name, model in provenance.models.items():
        rows.append((name, f"{model.source} at {model.revision}, layer {model.layer}"))
    for corpus in provenance.corpora:
        files = "; ".join(
            f"{file.name}, {file.bytes:,} bytes (stopped: {file.stopped}), SHA-256 {file.sha256}"
            for file in corpus.files
        )
        lines = ", ".join(f"{word} {count}" for word, count in corpus.lines.items())
        rows.append((f"{corpus.study}, {corpus.language}", f"{files}. Lines: {lines}"))
    return rows


def estimates(effects: Iterable[Effect]) -> str:
    return _range([effect.estimate for effect in effects], number)


def zs(effects: Iterable[Effect]) -> str:
    return _range([effect.z for effect in effects], z_value)


def ps(effects: Iterable[Effect]) -> str:
    return _range([effect.p for effect in effects], p_value)


def _range(values: list[float | None], word: Callable[[float], str]) -> str:
    known = [value for value in values if value is not None]
    return " to ".join(dict.fromkeys(map(word, (min(known), max(known))))) if known else NONE
