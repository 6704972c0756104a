"""Results as JUnit XML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

_INVALID_XML_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Case:
    file: Path
    name: str
    seconds: float
    failure: str = ""
    trace: Path | None = None


def junit_xml(cases: Sequence[Case]) -> str:
    """A suite for each file, and a case for each run."""
    root = ElementTree.Element("testsuites", _get_totals(cases))
    for file in dict.fromkeys(case.file for case in cases):
        runs = [case for case in cases if case.file == file]
        suite = ElementTree.SubElement(root, "testsuite", _get_totals(runs), name=file.as_posix())
        for case in runs:
            attributes = {"classname": file.stem, "name": case.name, "time": f"{case.seconds:.3f}"}
            element = ElementTree.SubElement(suite, "testcase", attributes)
            if case.failure:
                ElementTree.SubElement(element, "failure", message=case.failure.splitlines()[0]).text = case.failure
            if case.trace:  # Jenkins and GitLab link a file that is named in this way.
                ElementTree.SubElement(element, "system-out").text = f"[[ATTACHMENT|{case.trace.as_posix()}]]"
    ElementTree.indent(root)
    return _INVALID_XML_CHARACTER.sub(
        "\ufffd", f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
    )


def _get_totals(cases: Sequence[Case]) -> dict[str, str]:
    failures, seconds = sum(bool(case.failure) for case in cases), sum(case.seconds for case in cases)
    return {"tests": str(len(cases)), "failures": str(failures), "errors": "0", "time": f"{seconds:.3f}"}
