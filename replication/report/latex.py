"""Tables and documents for pdfLaTeX, LuaLaTeX and XeLaTeX. Whatever a name holds stays text."""

import re
import unicodedata
from typing import Any

from tabulate import DataRow, Line, TableFormat, tabulate

from replication.report.pages import render
from replication.report.tables import FOLLOWS, Table
from replication.suite import wording

_MATHS = {"−": "-", "∞": r"\infty", "±": r"\pm", "×": r"\times", "≤": r"\le", "≥": r"\ge"}
_MATHS |= {"ρ": r"\rho", "Δ": r"\Delta", "β": r"\beta", "≈": r"\approx", "→": r"\to"}
_MATHS |= {FOLLOWS[0]: r"\hookrightarrow"}
_COMMANDS = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{char: f"\\ensuremath{{{maths}}}" for char, maths in _MATHS.items()},
    # After the end of a row, these would be read as its options.
    **{char: f"{{{char}}}" for char in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
}
# The letters that pdfLaTeX's encodings have. A lone Greek letter may be a symbol.
_PIECE = re.compile(
    r"(?P<Greek>[ΆΈ-ΊΌΎ-ΡΣ-ώ]{2,}|(?![ρΔβ])[ΆΈ-ΊΌΎ-ΡΣ-ώ])|(?P<Cyrillic>[Ё-ЌЎ-яё-ќў-џҐґ]+)"
    r"|(?P<ligature>[-,'])(?=(?P=ligature))|."
)
_LATIN = re.compile(r"[ -~¡-ÿĀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”…]")
_VERDICT_SYMBOL = re.compile(
    "|".join(f"{re.escape(symbol)} (?={name})" for name, symbol in wording.SYMBOLS.items())
)
_GAP = Line(r"\addlinespace[2pt]", "", "", "")  # between rows, which may wrap
_UNWRAPPED = 20  # letters: a column gets room for this many before its cells must wrap


def escape(text: str) -> str:
    return _PIECE.sub(_piece, unicodedata.normalize("NFC", " ".join(text.split())))


def _piece(match: re.Match[str]) -> str:
    text = match[0]
    if match.lastgroup in ("Greek", "Cyrillic"):
        return f"\\in{match.lastgroup}{{{text}}}"
    if match["ligature"]:
        return f"{text}\\kern0pt "
    if text in _COMMANDS or _LATIN.match(text):
        return _COMMANDS.get(text, text)
    return f"\\inOther{{{ord(text):04X}}}" if text.isprintable() else " "


def table(content: Table, caption: str = "") -> str:
    """A table that may run over several pages."""
    opening = [rf"\caption{{{escape(f'{caption} {content.note}')}}} \\"] * bool(caption)
    return _laid_out(content, "longtable", opening, r"\midrule\endhead", _GAP)


def tabular(content: Table, spaced: bool = True) -> str:
    """As wide as the line, for a float in one column of a paper."""
    return _laid_out(content, "tabular", [], r"\midrule", _GAP if spaced else None)


def _laid_out(content: Table, kind: str, opening: list[str], rule: str, gap: Line | None) -> str:
    """tabulate's own LaTeX formats neither wrap a column nor escape Greek and Cyrillic."""
    row = DataRow("", "&", r"\\")
    top, middle, bottom = (Line(each, "", "", "") for each in (r"\toprule", rule, r"\bottomrule"))
    form = TableFormat(top, middle, gap, bottom, row, row, 1, None)
    cells = [[escape(_VERDICT_SYMBOL.sub("", cell)) for cell in each] for each in content.rows]
    body = tabulate(cells, [*map(escape, content.headers)], form, disable_numparse=True)
    lines = [rf"\begin{{{kind}}}{{{_columns(content)}}}", *opening, body, rf"\end{{{kind}}}"]
    return "\n".join(lines) + "\n"


def document(name: str, **values: Any) -> str:
    return render(name, escape, longtable=table, tabular=tabular, **values)


def _columns(content: Table) -> str:
    """They share the line's width. A long column gets less than its share, since it can wrap.

    A capital counts twice, so that a verdict fits.
    """
    columns = zip(content.headers, *content.rows, strict=True)
    longest = [max(len(x) + sum(map(str.isupper, x)) for x in column) + 5 for column in columns]
    weights = [min(size, _UNWRAPPED + size / 3) for size in longest]
    shares = [0.99 * weight / sum(weights) for weight in weights]
    widths = [rf"\dimexpr{share:.3f}\linewidth-2\tabcolsep" for share in shares]
    return "".join(rf">{{\raggedright\arraybackslash}}p{{{width}}}" for width in widths)
