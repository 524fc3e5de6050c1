"""Where targets, attacks and docs live: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

ADAPTERS = _ROOT / "adapters"
ATTACKS = _ROOT / "attacks"
DOCS = _ROOT / "docs"
EMBEDDER = _ROOT / "embedder"
GUARD = _ROOT / "guard"
