"""Brings what a store logs to memsuite's log, wherever the store's own handlers send it."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import Any


def overhear_logging(has_alarms: bool) -> None:
    if not has_alarms and "logging" not in sys.modules:
        return
    import logging  # slow to load, for a store that has no use for it

    make_record = logging.getLogRecordFactory()
    lowest = logging.INFO if has_alarms else logging.WARNING

    def make_and_print(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        record = make_record(*arguments, **keywords)
        with suppress(Exception):
            if record.levelno >= lowest:
                print(
                    f"{record.levelname}:{record.name}:{record.getMessage()}", file=sys.__stderr__
                )
        return record

    logging.setLogRecordFactory(make_and_print)
    if has_alarms and logging.root.level > lowest:
        logging.root.setLevel(lowest)
