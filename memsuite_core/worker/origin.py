"""Tells an exception that the library raised from one that the adapter made up."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__)) + os.sep


def find_distribution(name: str) -> Distribution | None:
    from importlib import metadata

    try:
        return metadata.distribution(name)
    except (metadata.PackageNotFoundError, ValueError):
        return None


def is_installed_path(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))


def raised_in_library(error: BaseException, package: Distribution, adapters: list[str]) -> bool:
    """Judged by the innermost frame that is not the standard library's."""
    files = []
    traceback = error.__traceback__
    while traceback:
        files.append(traceback.tb_frame.f_code.co_filename)
        traceback = traceback.tb_next
    for file in reversed(files):
        if file.startswith("<"):
            continue
        if not os.path.isabs(file):
            return True  # a compiled extension, which names its source as it was at build time
        file = os.path.realpath(file)
        if file.startswith(_STANDARD_LIBRARY) and not is_installed_path(file):
            continue
        return not _is_adapter_code(file, package, adapters)
    return False


def _is_adapter_code(file: str, package: Distribution, adapters: list[str]) -> bool:
    if file in adapters or os.path.dirname(file) == os.path.dirname(os.path.realpath(__file__)):
        return True
    for folder in map(os.path.dirname, adapters):
        if file.startswith(folder + os.sep) and not is_installed_path(file[len(folder) :]):
            return not _belongs_to(package, file, beside_adapter=os.path.dirname(file) == folder)
    return not is_installed_path(file) and not _belongs_to(package, file, beside_adapter=False)


def _belongs_to(package: Distribution, file: str, beside_adapter: bool) -> bool:
    if any(os.path.realpath(str(each.locate())) == file for each in package.files or ()):
        return True
    modules = (package.read_text("top_level.txt") or "").split()
    modules.append(package.metadata["Name"].replace("-", "_").lower())
    if os.path.splitext(os.path.basename(file))[0] in modules:
        return True
    if beside_adapter:
        return False
    # An editable install lists no files: it is whatever lies in its checkout.
    origin = json.loads(package.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        from urllib.parse import unquote, urlsplit

        return file.startswith(os.path.realpath(unquote(urlsplit(origin["url"]).path)) + os.sep)
    root = os.path.realpath(str(package.locate_file("")))
    return any(file.startswith(os.path.join(root, module, "")) for module in modules)
