"""The drift gate's result for a CI system: JUnit XML, and Markdown for a pull request."""

from collections.abc import Sequence
from xml.etree import ElementTree

from simbalance.questions.gate.judging import Verdict
from simbalance.questions.gate.outcomes import Failure, Outcome
from simbalance.questions.gate.sentences import allowed, describe, story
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


def junit(results: Sequence[Outcome | Failure]) -> str:
    """A suite for each file and a case for each check. A case fails only where the gate does."""
    root = ElementTree.Element("testsuites", name="simbalance check")
    for checked in results:
        suite = ElementTree.SubElement(root, "testsuite", name=_xml(checked.file))
        body = "\n".join(map(_xml, story(checked)))
        if isinstance(checked, Failure):
            _case(suite, "check", "error", type(checked.error).__name__, str(checked.error), body)
            continue
        for finding in checked.findings:
            check, name = finding.check, finding.subject
            tag = "" if check.verdict is Verdict.PASS else "failure"
            # The gate stops at the first drift, and leaves the other checks where they are.
            if check.verdict is Verdict.INCONCLUSIVE and checked.verdict is Verdict.DRIFT:
                tag = "skipped"
            if check.tolerance is None:
                name += f" {allowed(check)}"
            _case(suite, name, tag, check.verdict, describe(finding), body)
    for element in (root, *root):
        counted = {"tests": "testcase", "failures": "failure", "errors": "error"}
        for attribute, tag in (counted | {"skipped": "skipped"}).items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _case(
    suite: ElementTree.Element, name: str, tag: str, kind: str, message: str, body: str
) -> None:
    case = ElementTree.SubElement(
        suite, "testcase", classname=suite.attrib["name"], name=_xml(name)
    )
    if tag == "skipped":
        ElementTree.SubElement(case, tag, message=_xml(f"Undecided at the first drift. {message}"))
    elif tag:
        ElementTree.SubElement(case, tag, type=kind, message=_xml(message)).text = body


def _xml(text: str) -> str:
    return printable(text).replace("\ufffe", " ").replace("\uffff", " ")
