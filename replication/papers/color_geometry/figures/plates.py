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
            "Geometry, Figure 1: the RDMs",
            "Cosine distances between the colour centroids, for each language and encoder. Colour "
            "shows rank within the RDM, which is what Spearman ρ compares. These are ours alone: "
            "the paper gives no RDM values.",
            rdms.panels(data),
        ),
        Plate(
            "correlations",
            "Geometry, Figure 2: correlations between RDMs",
            "Rows and columns are grouped by language, so agreement within a language shows as "
            "red blocks on the diagonal. Grey marks the diagonal itself, an undefined value, or a "
            "cell that the paper lacks.",
            correlations.panels(data),
        ),
    ]
