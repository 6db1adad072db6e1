"""`junit.xml`, in pytest's dialect: INCONCLUSIVE is an xfail, and NOT RUN a skip."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from replication._terminal import plain
from replication.suite import wording
from replication.suite.schema import Report, Result

_OUTCOMES = {
    "FAIL": ("failure", "claim.failed"),
    "ERROR": ("error", "claim.crashed"),
    "NOT RUN": ("skipped", "pytest.skip"),
} | dict.fromkeys(("INCONCLUSIVE", "NO", "UNCLEAR"), ("skipped", "pytest.xfail"))
# The file must fail when the exit status does, in which a control has no say.
_STRICT = dict.fromkeys(("INCONCLUSIVE", "NOT RUN"), ("failure", "claim.unconfirmed"))
_CONTROLS = {"ERROR": ("skipped", "control.crashed")}
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_TIME = "0"  # readers need one, and the claims share their work, so none has a time of its own


def document(report: Report) -> bytes:
    root = Element("testsuites", name="replication", time=_TIME)
    for name, results, outcomes in (
        ("claims", report.claims, _OUTCOMES | (_STRICT if report.strict else {})),
        ("controls", report.probes, _OUTCOMES | _CONTROLS),
    ):
        if results:
            _suite(root, name, [_case(x, outcomes.get(x.verdict)) for x in results])
    if missing := report.provenance.missing_encoders:
        _suite(root, "encoders", [_encoder(*each, report) for each in missing.items()])
    indent(root)
    text: bytes = tostring(root, "utf-8", xml_declaration=True)
    return text + b"\n"


def _suite(root: Element, name: str, cases: list[Element]) -> None:
    suite = SubElement(root, "testsuite", name=name, tests=str(len(cases)), time=_TIME)
    suite.extend(cases)
    for count, tag in _COUNTS.items():
        suite.set(count, str(len(suite.findall(f"testcase/{tag}"))))


def _encoder(name: str, reason: str, report: Report) -> Element:
    """One that could not be had. It fails a strict run, or one that asked for encoders by name."""
    strict = report.strict or "--encoders" in report.provenance.command
    case = Element("testcase", classname="encoders", name=plain(name), time=_TIME)
    tag, reason = "failure" if strict else "skipped", plain(reason)
    SubElement(case, tag, type="encoder.missing", message=reason).text = reason
    return case


def _case(result: Result, outcome: tuple[str, str] | None) -> Element:
    case = Element("testcase", classname=f"claims.{result.study}", name=result.id, time=_TIME)
    lines = [wording.MODEL_WRITTEN] * result.model_written
    lines += [f"{result.verdict}: {result.ours}", *result.caveats, *result.departures]
    told = "\n".join(map(plain, lines))
    if outcome:  # GitLab shows this element's text only
        (tag, kind), reason = outcome, plain(result.reason)
        SubElement(case, tag, type=kind, message=reason).text = f"{reason}\n{told}"
    SubElement(case, "system-out").text = told
    return case
