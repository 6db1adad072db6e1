"""One spelling for text that looks the same, however it was saved."""

import html
import unicodedata
from collections.abc import Iterable

import regex

# Soft hyphens, zero-width and direction marks, and the control characters that are not spaces.
INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
# Some of them are spelling: joiners inside a word of a cursive script such as Persian's, joiners
# beside an Indic virama, and Mongolian's selectors. A tokenizer reads other pieces without them.
_SPELT = (
    r"(?<=[\p{jt=D}\p{jt=R}]\p{M}{0,4}\p{Join_C}{0,4})\p{Join_C}(?=\p{L})"
    r"|(?<=\p{ccc=Virama})\p{Join_C}|\p{Join_C}(?=\p{ccc=Virama})"
    r"|(?<=\p{Mongolian})[\u180b-\u180f]"
)
_NOT_SPELT = regex.compile(rf"{INVISIBLE.pattern}(?<!(?={_SPELT}).)")
JOINERS = "\u200c\u200d\u180b\u180c\u180d\u180e\u180f"
LETTERS = regex.compile(rf"[\p{{L}}\p{{M}}{JOINERS}]+")
# With Armenian's, Hebrew's, and the small, wide and double ones. Dashes are not among them.
HYPHENS = "-\u2010\u2011\u058a\u05be\ufe63\uff0d\u2e17\u2e40\u30a0"
_LIGATURES = {each: unicodedata.normalize("NFKC", each) for each in "ﬀﬁﬂﬃﬄﬅﬆ"}
# Cleaning may join or uncover letters wherever one of these stands.
REWRITTEN = "&\x1b" + "".join(_LIGATURES)
# What `grep` and other terminal programs put around the text that they highlight.
_TERMINAL_CODE = regex.compile(r"\x1b\[[\d;]*[mK]")
# Only with its semicolon: html.unescape alone would also rewrite the "&reg" of "town&region".
_ENTITY = regex.compile(r"&#?\w{1,31};")


def clean(text: str, stress_marks: Iterable[str] = ()) -> str:
    """`text` as a reader sees it: what the matcher searches and the encoder is given."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    if not (text.isascii() and text.isprintable()):
        for ligature, letters in _LIGATURES.items():
            text = text.replace(ligature, letters)
        # NFC, because a tokenizer may read a decomposed й as an unknown word.
        text = unicodedata.normalize("NFC", _NOT_SPELT.sub("", text))
        for mark in stress_marks:
            text = text.replace(mark, "")
    return " ".join(text.split())


def without_marks(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not is_mark(c))


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def skeleton(text: str) -> str:
    """`text` without case or accents. Spellings that match one form share its skeleton."""
    return "".join(without_marks(c)[:1].lower().upper()[:1] for c in text)
