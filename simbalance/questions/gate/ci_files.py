"""The drift gate's result for a CI system: JUnit XML, and Markdown for a pull request."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from simbalance.questions.gate.judging import Kind, Verdict
from simbalance.questions.gate.outcomes import DriftFinding, Failure, Outcome
from simbalance.questions.gate.sentences import allowed, describe, remarks
from simbalance.reporting.document import Document
from simbalance.reporting.markdown import escape, markdown_table
from simbalance.reporting.words import printable

# GitHub refuses a comment of more than 65,536 characters.
_LONGEST_COMMENT = 60_000


def summary(document: Document) -> str:
    """The verdict and the tables that matter, with the small print folded away."""
    parts = [
        f"### {escape(document.title)}",
        "\n".join(f"- {_with_code(text)}" for text in document.findings),
    ]
    for table in document.tables:
        text = f"**{escape(table.title)}**\n\n{markdown_table(table)}"
        if table.headline and sum(map(len, parts)) + len(text) < _LONGEST_COMMENT:
            parts.append(text)
    if basis := "\n".join(f"- {_with_code(text)}" for text in document.basis):
        parts.append(f"<details><summary>What this rests on</summary>\n\n{basis}\n\n</details>")
    return "\n\n".join(parts) + "\n"


def _with_code(text: str) -> str:
    """Our own commands become code, which can be copied. Within it nothing is markup."""
    before, mark, rest = text.partition("`simbalance ")
    command, closed, after = rest.partition("`")
    if not closed:
        return escape(text)
    code = f"{mark}{printable(command)}`"
    gap = " " if after.startswith(" ") else ""
    return f"{escape(before)} {code}{gap}{_with_code(after)}".strip()


def junit(results: Sequence[Outcome | Failure], seconds: Sequence[float]) -> str:
    """A suite for each file and a case for each check. A case fails only where the gate does.

    A file's checks are made on the same games, so they share its time equally.
    """
    root = Element("testsuites", name="simbalance check", time=f"{sum(seconds):.3f}")
    for checked, taken in zip(results, seconds, strict=True):
        suite = SubElement(root, "testsuite", name=_xml(checked.file), time=f"{taken:.3f}")
        if isinstance(checked, Failure):
            suite.append(_case("check", "error", type(checked.error).__name__, str(checked.error)))
        else:
            suite.extend(list(map(_case_of_move, checked.branch)))
            suite.extend([_case_of(finding, checked) for finding in checked.findings])
        for case in suite:
            case.attrib |= {"classname": _xml(checked.file), "time": f"{taken / len(suite):.3f}"}
        suite.set("skipped", str(len(suite.findall(".//skipped"))))
    for element in (root, *root):
        for total, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
            element.set(total, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'


def _case_of_move(finding: DriftFinding) -> Element:
    return _passed(f"{finding.subject} against the base", finding)


def _passed(name: str, finding: DriftFinding) -> Element:
    case = Element("testcase", name=_xml(name))
    SubElement(case, "system-out").text = _xml(describe(finding))
    return case


def _case_of(finding: DriftFinding, outcome: Outcome) -> Element:
    check, text = finding.check, describe(finding)
    name = finding.subject if check.tolerance else f"{finding.subject} {allowed(check)}"
    if check.kind is Kind.ANCHOR:
        name += " against the anchor"
    if check.verdict is Verdict.PASS:
        return _passed(name, finding)
    if check.verdict is not outcome.verdict:
        return _case(name, "skipped", check.verdict, f"{text} The gate stopped at the first drift.")
    return _case(name, "failure", check.verdict, text, *remarks(outcome))


def _case(name: str, tag: str, kind: str, message: str, *more: str) -> Element:
    """Some readers show the message and others the body, so the body begins with the message."""
    case = Element("testcase", name=_xml(name))
    result = SubElement(case, tag, message=_xml(message))
    result.text = "\n".join(map(_xml, [message, *more]))
    if tag != "skipped":
        result.set("type", kind)
    return case


def _xml(text: str) -> str:
    return printable(text).replace("\ufffe", " ").replace("\uffff", " ")
