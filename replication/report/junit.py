"""`junit.xml`, in pytest's dialect: INCONCLUSIVE is an xfail, and NOT RUN a skip."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from replication._terminal.console import plain
from replication.suite import wording
from replication.suite.schema import Report, Result

_OUTCOMES = {
    "FAIL": ("failure", "claim.failed"),
    "ERROR": ("error", "claim.crashed"),
    "NOT RUN": ("skipped", "pytest.skip"),
} | dict.fromkeys(("INCONCLUSIVE", "NO", "UNCLEAR"), ("skipped", "pytest.xfail"))
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def document(report: Report) -> bytes:
    root = Element("testsuites", name="replication")
    for name, results in (("claims", report.claims), ("probes", report.probes)):
        if results:
            suite = SubElement(root, "testsuite", name=name, tests=str(len(results)))
            suite.extend(map(_case, results))
            for count, tag in _COUNTS.items():
                suite.set(count, str(len(suite.findall(f"testcase/{tag}"))))
    indent(root)
    text: bytes = tostring(root, "utf-8", xml_declaration=True)
    return text + b"\n"


def _case(result: Result) -> Element:
    case = Element("testcase", classname=f"claims.{result.study}", name=result.id)
    if result.verdict in _OUTCOMES:
        tag, kind = _OUTCOMES[result.verdict]
        SubElement(case, tag, type=kind, message=plain(result.reason))
    lines = [wording.MODEL_WRITTEN] * result.model_written
    lines += [f"{result.verdict}: {result.ours}", *result.caveats, *result.departures]
    SubElement(case, "system-out").text = "\n".join(map(plain, lines))
    return case
