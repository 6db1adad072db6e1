"""The rules of the claims in claims.toml."""

import pandas as pd

import replication as rp
from body_parts import Rdms, Settings
from replication.authoring import Case, Finding, Value, claim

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
