"""The rules of the claims in claims.toml."""

import pandas as pd

import replication as rp
from body_parts import Rdms, Settings
from replication.authoring import WEAKER, Case, Finding, Run, Scores, Value, claim, control

FACE = {"eye", "ear", "nose", "mouth"}


@claim("body.languages-agree")
def test_the_languages_agree(case: Case[Settings], finding: Finding) -> None:
    rdms: Rdms = case.need("rdms")
    agreement = rp.compare_rdms(rdms.of("en"), rdms.of("es"), seed=case.seed)
    finding.present(agreement, Value(value=0.5))


@claim("body.face-and-limbs")
def test_the_face_lies_apart(case: Case[Settings], finding: Finding) -> None:
    rdms: Rdms = case.need("rdms")
    apart = [[(a in FACE) != (b in FACE) for b in rdms.concepts] for a in rdms.concepts]
    split = pd.DataFrame(apart, rdms.concepts, rdms.concepts, dtype=float)
    for language in rdms.languages:
        name = f"ρ with the split into face and limbs, {language}"
        finding.present(
            rp.compare_rdms(rdms.of(language), split, seed=case.seed, name=name), floor=0.2
        )


@control("probe.body-needs-training", WEAKER)
def test_random_weights(run: Run[Settings]) -> Scores:
    def agreement(encoder: "rp.Encoder") -> "pd.Series[float]":
        """For each concept, how alike its distances to the others are in the two languages."""
        rdms = encoder.vectors(run.mine()).rdms()
        return rdms["en"].where(rdms["en"] > 0).corrwith(rdms["es"], method="spearman")

    encoder = run.encoder(run.settings.encoder)
    return Scores.of(agreement(encoder.untrained(run.seed)), full=agreement(encoder))
