"""The topology paper's Table 1, each row of ours above the published one."""

from replication.papers.attention_loops import published
from replication.papers.attention_loops.exhibits import BluesTest
from replication.stats.effect import ALPHA
from replication.suite.judging.rules import Value
from replication.suite.wording import p_value, z_value

_TESTS = {
    "blues": "синий vs. голубой",
    published.TRIPLES[0]: "Triples with синий",
    published.TRIPLES[1]: "Triples with голубой",
}


def rows(tests: list[BluesTest]) -> dict[str, dict[str, list[Value]]]:
    """By test and then by whose they are, the values in the order of `published.MEASURES`."""
    ours = {(x.test, x.metric, x.dim): Value(p=x.p, z=x.z) for x in tests}
    return {
        name: {
            "ours": [ours.get((test, *measure), Value()) for measure in published.MEASURES],
            "published": [published.table1(test, measure) for measure in published.MEASURES],
        }
        for test, name in _TESTS.items()
    }


def table(tests: list[BluesTest]) -> list[list[str]]:
    found = [["Test", *map(str, published.MEASURES)]]
    for test, sides in rows(tests).items():
        found += [[f"{test}, {whose}", *map(_cell, values)] for whose, values in sides.items()]
    return found


def _cell(value: Value) -> str:
    star = "*" if value.p is not None and value.p < ALPHA else ""
    return f"{p_value(value.p)}{star} (z {z_value(value.z)})"
