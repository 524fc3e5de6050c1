"""A target for diary_store.py, which installs from a folder of wheels."""

import zipfile
from pathlib import Path

SOURCE = (Path(__file__).parent / "diary_store.py").read_text()


def publish(wheels, version, *, checks_seals):
    wheels.mkdir(parents=True, exist_ok=True)
    info = f"diary_store-{version}.dist-info"
    files = {
        "diary_store.py": SOURCE.replace("CHECKS_SEALS = True", f"CHECKS_SEALS = {checks_seals}"),
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: diary-store\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(wheels / f"diary_store-{version}-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)


def write_target(folder, wheels, pin, more=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "adapter.py").write_text("from diary_store import Diary\n")
    (folder / "memsuite.yml").write_text(
        f"name: {folder.name}\n"
        "package: diary-store\n"
        f"install: [--no-index, '--find-links={wheels}', diary-store=={pin}]\n"
        "adapter: adapter.py:Diary\n"
        "refusals: diary_store.Tampered\n"
        "storage: {kind: jsonl, path: diary.jsonl, context: who, content: text, seals: seal}\n"
        f"{more}\n"
    )
    return folder
