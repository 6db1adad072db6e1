"""Synthetic evidence, judged by the real claims."""

from functools import cache

from support import synthetic

from replication.cli.options import Options
from replication.papers.color_geometry.probes.adjectives import Control
from replication.suite.judging.session import judge

SEAL = "0" * 64


def result(name, profile=None, **parts):
    """One claim or probe, judged on evidence that holds just `parts`."""
    found = report_of(synthetic.evidence(profile, **parts), name)
    (only,) = found.claims + found.probes
    return only


def report_of(evidence, keywords="", robustness=False):
    wanted = Options(keywords=keywords, robustness=robustness).wants
    return judge(lambda _: (evidence, SEAL), wanted, keywords)


@cache
def evidence():
    """Every part but the variants and the second corpus, with about the papers' results."""
    color = synthetic.contexts(lines=10)
    few = {"languages": ("en", "ru", "es"), "headline_only": True}
    return synthetic.evidence(
        geometry=synthetic.geometry(pattern=1, noise={"mmbert": 6}),
        figure1=synthetic.figure1(),
        color=color,
        adjective=synthetic.contexts("adjective", lines=10),
        heads=synthetic.heads(),
        blues=synthetic.blues(lines=40),
        geometry_control=Control(
            color=synthetic.geometry(**few), adjective=synthetic.geometry(0, **few)
        ),
        shuffled=synthetic.shuffled(lines=10),
        entropy=synthetic.entropy(color),
    )


@cache
def report():
    return report_of(evidence(), robustness=True)
