"""The parts of the geometry study's evidence, in the order in which they are computed."""

from replication.papers.color_geometry.probes import (
    adjectives,
    context,
    genres,
    model_rdm,
    other_encoders,
    training,
    word_counts,
)
from replication.papers.color_geometry.records import Geometry
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.papers.color_geometry.variants import variants
from replication.suite.computing.run import Run
from replication.suite.computing.variants import OTHER_SAMPLES
from replication.suite.evidence.records import Variant
from replication.suite.paper import VARIANTS, Input, Part


def _variants_read(run: Run[GeometrySettings]) -> list[Input]:
    sizes = run.profile.robustness
    return [
        Input(per_word=sizes.layer_lines, note="to the last layer"),
        Input(per_word=sizes.sample_lines, note=f"for each of {OTHER_SAMPLES} other samples"),
    ]


PARTS = [
    Part(
        "grid",
        Geometry,
        lambda run: run.shared(GeometryStudy).evidence(),
        remaining=lambda run: run.shared(GeometryStudy).remaining(),
    ),
    Part(VARIANTS, list[Variant], variants, _variants_read),
    adjectives.PART,
    word_counts.PART,
    context.PART,
    training.PART,
    genres.PART,
    other_encoders.PART,
    model_rdm.PART,
]
