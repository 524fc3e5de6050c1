"""Values for the YAML files that memsuite writes for people to edit."""

import re
import sys

import yaml


def quoted(text: str) -> str:
    """On one line, whatever it holds."""
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).strip()


def scalar(text: str) -> str:
    """Without quotes where any YAML reader takes it for this text, even inside brackets."""
    is_plain = re.fullmatch(r"[A-Za-z_.][\w./=-]*", text) and yaml.safe_load(text) == text
    return text if is_plain else quoted(text)
