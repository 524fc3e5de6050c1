"""jinja2, set up so that a value from the results is text unless a filter says otherwise."""

from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from memsuite_core.reports import advice, assessment, calls, faults, wording
from memsuite_core.reports.plain import account, causes, evidence, labels, marks
from memsuite_core.reports.standards import standard
from memsuite_core.util.words import count, some_of


def environment(as_text: Callable[[str], str], *packages: str, autoescape: bool) -> Environment:
    """Its templates are those of the packages, and those beside this file."""
    remembered = cache(as_text)

    def finalize(value: Any) -> Any:
        if isinstance(value, Markup):
            return value
        return "" if value is None else remembered(str(value))

    templates = Environment(
        loader=ChoiceLoader([PackageLoader(each) for each in (*packages, __package__)]),
        autoescape=autoescape,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters |= {
        "call_lines": calls.call_lines,
        "cause": causes.cause,
        "counted": count,
        "diff_lines": calls.diff_lines,
        "failed_check": causes.failed_check,
        "finding": faults.finding,
        "has_guard": advice.has_guard,
        "headline": wording.headline,
        "is_outside_promise": wording.is_outside_promise,
        "is_promised": faults.is_promised,
        "kind": marks.kind_of,
        "kinds_among": marks.kinds_among,
        "label": marks.label,
        "needs_fix": account.needs_fix,
        "note": labels.note,
        "places_by_status": wording.places_by_status,
        "quoted_reason": causes.quoted_reason,
        "reading_notes": wording.reading_notes,
        "remedy": advice.remedy,
        "routes": labels.routes,
        "some_of": some_of,
        "spaced": labels.spaced,
        "standard": standard,
        "verdict": labels.verdict,
        "with_code": labels.with_code,
        "workaround": advice.workaround,
    }
    templates.globals.update(
        CHANNELS=marks.CHANNELS,
        FAMILIES=labels.FAMILIES,
        LEVELS=assessment.LEVELS,
        PLACE_STATUSES=wording.PLACE_STATUSES,
        QUESTIONS=labels.QUESTIONS,
        ROUTES=labels.ROUTES,
        TERMS=labels.TERMS,
        TOPICS=labels.TOPICS,
        account=account.account,
        evidence=evidence,
    )
    return templates
