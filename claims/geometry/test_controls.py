"""Controls for the geometry paper: what does the languages' signature depend on?

The signature is an RDM's ρ with its own language's RDMs, minus that with other languages'. Each
control measures it in a changed condition, and states whether it should be there, weaker or absent.
These questions are ours, not the paper's, so they never fail a run.
"""

import replication as rp
from replication.authoring import ABSENT, THERE, WEAKER, Finding, Input, Readings, claim, control
from replication.claims.geometry import PAPER
from replication.claims.geometry.study import conditions
from replication.claims.geometry.study.analysis import GeometryCase
from replication.claims.geometry.study.conditions import ControlConditions, lines_per_word
from replication.claims.geometry.study.pipeline import GeometryRun, GeometryStudy
from replication.corpus.kwic import Line
from replication.rsa.sample import GridSample
from replication.rsa.signature import SignatureCondition
from replication.stats.permutation import generator

STUDENTS = {"distilmbert"}  # distilled from one of the paper's encoders, and so no new evidence
MODEL_FIT = PAPER.bounds["model_fit"]
TEXT = Input(encoders=())  # the run's own lines, whose vectors the claims compute


def _first_lines(run: GeometryRun) -> list[Input]:
    return [Input(per_word=lines_per_word(run))]


@control("probe.needs-training", WEAKER, _first_lines)
def test_random_weights(run: GeometryRun) -> SignatureCondition:
    controls = run.shared(ControlConditions)
    # A seed for each, or two encoders of one shape would get the same weights.
    seeds = {x: generator(run.seed, "untrained", x.name).integers(2**32) for x in controls.encoders}
    return controls.with_encoders(encoder.untrained(int(seed)) for encoder, seed in seeds.items())


@control("probe.needs-context", WEAKER, _first_lines)
def test_the_word_alone(run: GeometryRun) -> SignatureCondition:
    controls = run.shared(ControlConditions)
    alone = controls.lines.rewritten(lambda line: Line(line.form, 0, len(line.form)))
    return controls.with_encoders(controls.encoders, alone)


@control("probe.needs-own-lines", WEAKER, _first_lines)
def test_other_words_lines(run: GeometryRun) -> SignatureCondition:
    controls = run.shared(ControlConditions)
    return controls.with_encoders(controls.encoders, controls.in_shared_frames())


@control("probe.beyond-spelling", THERE)
def test_without_spelling(case: GeometryCase) -> Readings:
    data, halves = case.grid.data, case.grid.split_half_rdms
    if data.split_half_rdms is None or data.baseline_rdms is None:
        raise rp.UnavailableError("this run stored no RDMs of halves of the sentences")
    form = data.baseline_rdms.reshape(len(data.languages), len(data.encoders), 2, -1)
    rest = halves.model_copy(update={"partialled": form.reshape(len(form), -1, form.shape[-1])})
    spelling = halves.with_rdms(form[:, :1, 0], ["spelling"])
    names = [f"{encoder}'s pieces" for encoder in data.encoders]
    pieces = halves.with_rdms(form[:, :, 1], names, data.tokenizers)
    return {
        "": SignatureCondition(reading=rest, against=rest, full=halves, full_against=halves),
        "spelling": SignatureCondition(reading=spelling, against=halves, full=halves),
        "pieces": SignatureCondition(reading=pieces, against=halves, same_tokenizer=True),
    }


@control("probe.needs-encoder", ABSENT, lambda _: [TEXT])
def test_word_counts(run: GeometryRun) -> SignatureCondition:
    return run.shared(GeometryStudy).grid.reading(run.shared(ControlConditions).word_counts())


def _other_encoders(run: GeometryRun) -> list[Input]:
    return [TEXT, Input(encoders=run.settings.other_encoders, per_word=lines_per_word(run))]


@control("probe.other-encoders", THERE, _other_encoders)
def test_other_encoders(run: GeometryRun) -> Readings:
    controls, found, lacking = run.shared(ControlConditions), [], {}
    for name in (x for x in run.settings.other_encoders if x not in run.settings.encoders):
        try:
            controls.study.vectors(run.encoder(name), controls.lines).compute()
            found.append(name)
        except rp.UnavailableError as error:
            lacking[name] = str(error)
    if not (new := [name for name in found if name not in STUDENTS]):
        reasons = ["it needs a new one in other_encoders", *lacking.values()]
        raise rp.UnavailableError("; ".join(reasons))
    each = controls.with_encoders(map(run.encoder, found))
    return {"": each.of(new)} | {name: each.of([name]) for name in found} | lacking


def _second_corpus(run: GeometryRun) -> list[Input]:
    return [TEXT, Input("second_corpus", per_word=lines_per_word(run))]


@control("probe.across-genres", THERE, _second_corpus)
def test_another_genre(run: GeometryRun) -> SignatureCondition:
    return run.shared(ControlConditions).on_corpus("second_corpus")


def _adjectives(run: GeometryRun) -> list[Input]:
    languages = [x for x in run.settings.languages if run.corpora.words(x).words("adjective")]
    enough = languages if len(languages) > 2 else []
    asked = run.profile.robustness.control_lines or lines_per_word(run)
    lines = min(asked, run.settings.lines_per_word)
    return [TEXT, Input(languages=enough, domain="adjective", per_word=lines)]


@control("probe.color-specific", WEAKER, _adjectives)
def test_other_adjectives(run: GeometryRun) -> SignatureCondition:
    _, asked = _adjectives(run)
    if not asked.languages:
        raise rp.UnavailableError("it needs three languages whose word lists have adjectives")
    alike = {"languages": asked.languages, "lines_per_word": asked.per_word}
    study = GeometryStudy(run.varied(None, domain="adjective", **alike))
    if study.lines.table["language"].nunique() < 2:
        raise rp.UnavailableError(
            "it needs lines with the listed adjectives, and the corpus lacks them"
        )
    adjectives, main = study.sample.split_half_rdms(), run.shared(GeometryStudy).sample
    as_many = main.lines.first(asked.per_word or 0)
    own = GridSample(as_many, main.vectors, main.method, main).split_half_rdms()
    return SignatureCondition(reading=adjectives, against=adjectives, full=own, full_against=own)


@claim("probe.human-colour")
def test_human_colour_space(case: GeometryCase, finding: Finding) -> None:
    british = conditions.human_rdm("en-GB", case.grid.data.concepts)
    finding.against_floor(conditions.encoders_fit(case, british, finding), MODEL_FIT)
    # The positive control: the test must find that Greek speakers' colours match.
    greek = conditions.human_rdm("el", british.concepts).distances[None]
    found, _ = conditions.model_fit(case, british, "Greek speakers' agreement with it (ρ)", greek)
    if (finding.show(found).low or 0) <= MODEL_FIT:
        finding.caveat("blind", "The test does not even find Greek speakers' colours alike.")


@claim("probe.own-rdm")
def test_the_users_own_model(case: GeometryCase, finding: Finding) -> None:
    finding.against_floor(conditions.encoders_fit(case, case.need("model"), finding), MODEL_FIT)
