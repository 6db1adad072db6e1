"""What a profile can set. A paper's own choices are in its subclass of `Study`."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from replication._storage.files import Strict, validate
from replication.corpus.sources import Sources
from replication.encoders.settings import Device, EncoderSpec, Precision
from replication.errors import InputError

MAX_MATRIX_LINES = 9_000
CORPUS_KEYS = ("corpus", "second_corpus", "parallel_corpus")


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{repeated[0]!r} is listed twice. Remove one.")
    return names


Language = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][\w-]{1,15}$", to_lower=True)]
Languages = Annotated[tuple[Language, ...], Field(min_length=2), AfterValidator(_distinct)]
Encoders = Annotated[tuple[str, ...], Field(min_length=1), AfterValidator(_distinct)]
Permutations = Annotated[int, Field(ge=1, le=100_000)]
Resamples = Annotated[int, Field(ge=20, le=10_000)]
LinesPerWord = Annotated[int, Field(ge=2, le=10_000)]


class Study(Strict):
    """What every paper sets: where its lines come from, and how they are cut.

    Subclass it for the paper's table in a profile, with the paper's own set-up as the defaults.
    Set `domain`, and add `encoders`, a list of names, or `encoder`, a single one. A run with any
    other value reports it as a departure from the paper.

    Attributes:
        corpus: A source's name, a folder of text, or a table of lines.
        second_corpus: Text of another genre, for controls.
        parallel_corpus: Translations, line for line, for controls.
        model_written: Whether a model wrote the text. The verdicts are then labelled so.
        languages: Two or more codes, each with a word list.
        words: A folder of word lists for this paper alone.
        domain: The group of words that is studied, as the word lists name it.
        lines_per_word: The most lines that are analysed for each word.
        window: The most words that a line has on each side of its target.
        words_after: The fewest words that must follow the target.
        compounds: With "first", the first part of a hyphenated compound matches too.
        split_sentences: Whether a row of the corpus may hold several sentences.
        matcher: "forms" matches every listed form; "author" imitates a comparison of lemmas.
        max_tokens: The most tokens of a line that an encoder reads.
        floor: The smallest effect that counts, in place of half of each published one.

    Examples:
        >>> from replication.authoring import Study
        >>> class Kinship(Study):
        ...     domain: str = "kinship"
        ...     encoder: str = "xlmr-base"
        >>> Kinship(languages=("EN", "ru")).languages
        ('en', 'ru')
    """

    # Settings that name a small file. It is relative to the profile, and is stored with the run.
    files: ClassVar[tuple[str, ...]] = ()
    # Settings that only controls read, and so are no departure from the paper.
    for_controls: ClassVar[tuple[str, ...]] = ()

    corpus: str = "sample"
    second_corpus: str | None = None
    parallel_corpus: str | None = None
    model_written: bool = False
    languages: Languages = ("en", "es")
    words: str | None = None
    domain: str = ""
    lines_per_word: LinesPerWord = 50
    window: int = Field(10, ge=1, le=100)
    words_after: int = Field(0, ge=0, le=100)
    compounds: Literal["none", "first"] = "none"
    split_sentences: bool = True
    matcher: Literal["forms", "author"] = "forms"
    max_tokens: int = Field(256, ge=4, le=512)
    floor: float | None = Field(None, ge=0)

    @property
    def encoder_names(self) -> tuple[str, ...]:
        single = getattr(self, "encoder", None)
        return (single,) if single else tuple(getattr(self, "encoders", ()))

    @property
    def mined_domains(self) -> tuple[str, ...]:
        """Those that one pass over the text looks for."""
        return (self.domain,)

    @property
    def mined_lines(self) -> int:
        """How many lines of each word that pass keeps."""
        return self.lines_per_word

    @model_validator(mode="after")
    def _window_holds_the_words_after(self) -> Self:
        if self.words_after > self.window:
            raise ValueError("words_after is larger than window. Lower it.")
        return self


class RobustnessSettings(Strict):
    """Lines a word for the variants and controls that need new word vectors. Unset: as the run."""

    layer_lines: LinesPerWord | None = None
    sample_lines: LinesPerWord | None = None
    control_lines: LinesPerWord | None = None
    probe_lines: LinesPerWord | None = None
    samples: int = Field(5, ge=0, le=20)  # how many other samples are variants


class Common(Strict):
    """The settings outside the papers' own tables."""

    name: str = "custom"
    seed: int = Field(0, ge=0, lt=2**32)
    permutations: Permutations = 10_000
    device: Device = "auto"
    tf32: bool = False
    precision: Precision = "float32"
    words: str | None = None
    descriptions: dict[str, str] = {}  # of each corpus, by its folder's name
    encoders: dict[str, EncoderSpec] = {}
    sources: Sources = Sources()
    robustness: RobustnessSettings = RobustnessSettings()

    def check_encoders(self, origin: str, names: Iterable[str]) -> None:
        if unknown := [name for name in names if name not in self.encoders]:
            raise InputError(
                f"{origin}: unknown encoder {unknown[0]!r}. Choose from "
                f"{', '.join(self.encoders)}, or add it to a profile under [encoders]."
            )


class Profile(Common):
    """Every setting of a run."""

    studies: dict[str, Any] = {}  # each paper's `Study`, by the paper's name

    def table(self) -> dict[str, Any]:
        """As plain JSON, in the shape of a profile's file."""
        own = {name: study.model_dump(mode="json") for name, study in self.studies.items()}
        return self.model_dump(mode="json", exclude={"studies"}) | own

    def varied(self, paper: str, seed: int | None = None, **settings: Any) -> Self:
        """With another seed, or with some of one paper's settings changed."""
        own = self.studies[paper]
        studies = self.studies | {
            paper: validate(type(own), dict(own) | settings, "a variant", paper)
        }
        return self.model_copy(
            update={"studies": studies, "seed": self.seed if seed is None else seed}
        )
