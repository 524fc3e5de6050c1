"""The formats that `check` can write, by the name of their flag."""

from memsuite_core.reports import formats
from memsuite_core.reports.interface import ReportFormat
from memsuite_core.util.lazy import Registry

REPORT_FORMATS = Registry[ReportFormat](formats, "FORMAT")
