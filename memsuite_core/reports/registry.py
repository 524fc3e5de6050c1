"""The formats that `check` can write, by the name of their flag."""

from memsuite_core.registry import Registry
from memsuite_core.reports import formats
from memsuite_core.reports.interface import ReportFormat

REPORT_FORMATS = Registry[ReportFormat](formats, "FORMAT")
