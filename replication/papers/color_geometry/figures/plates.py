"""The geometry study's figures, with their captions."""

from replication.papers.color_geometry.exhibits import Rdms
from replication.papers.color_geometry.figures import correlations, rdms
from replication.report.figures.plate import Plate
from replication.suite.schema import Report


def plates(report: Report) -> list[Plate]:
    if not report.exhibits.get("rdms"):
        return []
    data = Rdms(**report.exhibits["rdms"])
    return [
        Plate(
            "rdms",
            "Geometry, Figure 1: the distances between colour words",
            "Each square is a representational dissimilarity matrix (RDM): the cosine distances "
            "between the colour words of one language in one encoder. Shade shows rank within "
            "the square, which is what ρ compares. These are ours: the paper gives no values.",
            rdms.panels(data),
        ),
        Plate(
            "correlations",
            "Geometry, Figure 2: how alike those tables of distances are",
            "Each row and column is the RDM of one language in one encoder. They are grouped by "
            "language, so agreement within a language shows as red blocks on the diagonal. Grey "
            "marks the diagonal itself, an undefined value, or a pair that the paper lacks.",
            correlations.panels(data),
        ),
    ]
