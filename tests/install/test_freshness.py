"""`build` and `setup` run again after any change to a source, and not otherwise."""

import os
import time

import pytest

from memsuite_core.cli.main import main
from memsuite_core.commands.targets import load_target
from memsuite_core.install.install import prepare_environment
from memsuite_core.reports.registry import REPORT_FORMATS
from memsuite_core.util.errors import UsageError
from tests.support.repositories import commit, write

COMPILE = "mkdir -p dist && cat src/* >dist/store"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMSUITE_CACHE", str(tmp_path / "cache"))
    write(tmp_path / "vendor", {"src/a": "checked", "compile.sh": COMPILE})
    return tmp_path / "vendor"


def target(root, key, command="sh compile.sh", folder="."):
    write(root, {f"{folder}/memsuite.yml": f"name: s\ncommand: [cat]\n{key}: {command}\n"})
    return root / folder


def install(folder, product="dist/store", **options):
    """Whether it was built anew, and what would be measured."""
    with prepare_environment(load_target(folder), None, print, **options) as environment:
        return environment.is_new, (environment.built(folder) / product).read_text()


@pytest.mark.parametrize("key", ["build", "setup"])
def test_any_change_to_a_source_builds_again(key, root):
    folder = target(root, key)
    assert [install(folder), install(folder)] == [(True, "checked"), (False, "checked")]

    for change, built in [
        (lambda: write(root, {"src/a": "ignored"}), "ignored"),
        (lambda: write(root, {"src/b": "!"}), "ignored!"),
        (lambda: (root / "src/b").unlink(), "ignored"),
        (lambda: write(root, {"src/a": "checked"}), "checked"),
    ]:
        change()
        with pytest.raises(UsageError, match="has changed since it was installed"):
            install(folder, install=False)
        assert [install(folder), install(folder)] == [(True, built), (False, built)]
    assert (root / "dist").exists() == (key == "setup")


@pytest.mark.parametrize("key", ["build", "setup"])
@pytest.mark.parametrize("mark", [".git/HEAD", "package.json"])
def test_a_source_above_the_target_counts(key, mark, root):
    write(root, {mark: "{}", "ci/memory/compile.sh": "cd ../.. && sh compile.sh"})
    folder = target(root, key, folder="ci/memory")
    install(folder, "../../dist/store")

    write(root, {"src/a": "ignored"})

    assert install(folder, "../../dist/store") == (True, "ignored")


def test_a_product_that_was_replaced_is_built_again(root):
    folder = target(root, "setup")
    install(folder)

    write(root, {"dist/store": "from another branch"})

    assert install(folder) == (True, "checked")


@pytest.mark.parametrize("key", ["build", "setup"])
def test_an_edit_during_the_build_is_not_missed(key, root):
    folder = target(root, key, f"sh compile.sh && printf ignored >{root}/src/a")

    assert [install(folder)[1], install(folder)[1]] == ["checked", "ignored"]


@pytest.mark.slow
@pytest.mark.parametrize("products", ["target", "z-ignored"])
def test_an_old_product_never_looks_newer_than_its_source(products, root):
    script = f"[ src/a -nt {products}/store ] && cp src/a {products}/store; true"
    write(root, {"compile.sh": script, f"{products}/store": "old", ".gitignore": "z-*"})
    os.utime(root / products / "store", (time.time() + 60,) * 2)
    commit(root)

    assert install(target(root, "build"), f"{products}/store") == (True, "checked")


@pytest.mark.slow
def test_a_build_cannot_change_the_repository(root):
    commit(root)
    folder = target(root, "build", "git config core.hooksPath x && git tag t && sh compile.sh")

    install(folder)

    assert "hooksPath" not in (root / ".git/config").read_text()
    assert not (root / ".git/refs/tags/t").exists()


def test_reports_and_the_layout_are_no_sources(root):
    folder = target(root, "setup")
    install(folder)
    suffixes = {"json": "json", "sarif": "sarif", "junit": "xml", "summary": "md", "html": "html"}
    flags = [f"--{name}={root}/report.{suffixes[name]}" for name in REPORT_FORMATS]

    main(
        ["check", "reference-naive", "--attacks=T1,crash", f"--write-baseline={root}/b.yml", *flags]
    )
    with (root / "memsuite.yml").open("a") as file:
        file.write("storage: auto\n")

    assert len(list(root.glob("report.*"))) == len(suffixes)
    assert install(folder, install=False) == (False, "checked")


def test_a_target_in_the_home_folder_watches_nothing_and_trusts_nothing(root, monkeypatch):
    monkeypatch.setenv("HOME", str(root))

    assert [install(target(root, "setup"))[0] for _ in range(2)] == [True, True]
    with pytest.raises(UsageError, match=r"memsuite\.yml:3: build: this would copy a shared"):
        install(target(root, "build"))


def test_a_path_that_setup_creates_is_no_change(root):
    folder = target(root, "setup", "mkdir -p ../made dist && cp src/a ../made && sh compile.sh")
    install(folder)

    assert install(folder, install=False) == (False, "checked")


@pytest.mark.parametrize(
    ("key", "said", "hint"),
    [("setup", "npm error code EROFS", "to `build`"), ("build", "Cannot find module", "npm ci")],
)
def test_a_common_failure_names_its_fix(key, said, hint, root):
    with pytest.raises(UsageError, match=f"memsuite.yml:3: {key}: .*{hint}"):
        install(target(root, key, f"echo {said}; exit 1"))
