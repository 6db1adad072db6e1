"""Synthetic evidence, judged by the real claims."""

from functools import cache

from support import synthetic

from replication.cli.options import Options
from replication.suite.judging.plugin import judge

SEAL = "0" * 64


def result(name, profile=None, **parts):
    """One claim or control, judged on evidence that holds just `parts`."""
    found = report_of(synthetic.evidence(profile, **parts), name)
    (only,) = found.claims + found.probes
    return only


def report_of(evidence, keywords="", robustness=False):
    wanted = Options(keywords=keywords, robustness=robustness).wants
    return judge(lambda _: (evidence, SEAL), wanted, keywords)


@cache
def evidence():
    """The claims' parts and two controls', with about the papers' results."""
    color = synthetic.contexts(lines=10)
    return synthetic.evidence(
        geometry=synthetic.geometry(pattern=1, noise={"mmbert": 6}),
        figure1=synthetic.figure1(),
        color=color,
        adjective=synthetic.contexts("adjective", lines=10),
        heads=synthetic.heads(),
        blues=synthetic.blues(lines=40),
        **{"probe.needs-training": synthetic.carried(0.4), "probe.word-order": synthetic.apart(0)},
        entropy=synthetic.entropy(color),
    )


@cache
def report():
    return report_of(evidence(), robustness=True)
