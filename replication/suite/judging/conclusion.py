"""A headline's conclusion: sentences of its paper's, chosen by the codes of the results."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from replication.suite.schema import Result
from replication.suite.wording import listed

_MOST_SENTENCES = 2


def conclusion(
    sentences: Iterable[Mapping[str, Any]], claim: Result, others: Iterable[Result]
) -> list[str]:
    """The first sentences whose conditions all hold. `{}` stands for the clauses that do too.

    A condition is a code, or "not" and a code. Commas join several.
    """
    codes = {claim.verdict, *claim.caveat_codes, *_answers(claim)}
    for other in others:
        codes |= {f"{other.id} {code}" for code in (other.verdict, *_answers(other))}

    def hold(conditions: str) -> bool:
        each = filter(None, map(str.strip, conditions.split(",")))
        return all((x.removeprefix("not ") in codes) != x.startswith("not ") for x in each)

    said = []
    for sentence in sentences:
        clauses = [text for when, text in sentence.get("clauses", {}).items() if hold(when)]
        if hold(sentence.get("when", "")) and (clauses or "clauses" not in sentence):
            said.append(sentence["say"].replace("{}", listed(clauses)))
    return said[:_MOST_SENTENCES]


def _answers(result: Result) -> Iterator[str]:
    """Such as "signature there YES"."""
    for row in result.rows:
        yield from (f"{row.value} there {row.there}", f"{row.value} weaker {row.weaker}")
