"""Results on disk."""

import json
from pathlib import Path

from memsuite_core.files.atomic import write_whole
from memsuite_core.files.json_file import read_json
from memsuite_core.results.model import Results


def read_results(path: Path) -> Results:
    return read_json(path).validate(Results)


def write_results(path: Path, results: Results) -> None:
    write_whole(path, results_json(results))


def results_json(results: Results) -> str:
    """Rows and cells spell out every key. Trials, which are many, leave out the empty ones."""
    data = results.model_dump()
    for row in data["rows"]:
        for cell in row["cells"]:
            cell["trials"] = [
                {key: value for key, value in trial.items() if value not in (None, False)}
                for trial in cell["trials"]
            ]
    return json.dumps(data, indent=1) + "\n"
