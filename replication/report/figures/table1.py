"""The topology paper's Table 1, each row of ours above the published one."""

from replication import published
from replication.report.exhibits import BluesTest

_TESTS = {
    "blues": "синий vs. голубой",
    published.TRIPLES[0]: "Triples with синий",
    published.TRIPLES[1]: "Triples with голубой",
}


def rows(tests: list[BluesTest]) -> dict[str, dict[str, list[published.Value]]]:
    """By test and then by whose they are, the values in the order of `published.CELLS`."""
    ours = {(x.test, x.metric, x.dim): published.Value(p=x.p, z=x.z) for x in tests}
    return {
        name: {
            "ours": [ours.get((test, *cell), published.Value()) for cell in published.CELLS],
            "published": [published.table1(test, cell) for cell in published.CELLS],
        }
        for test, name in _TESTS.items()
    }
