import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from memsuite_core.cli.main import main
from memsuite_core.scorecard.signature import public_pem
from tests.scorecard.keys import private_pem
from tests.scorecard.rows import MINIMAL

KEY = Ed25519PrivateKey.generate()
VERIFY = ["verify", "r.json", "--key", "public.pem"]


@pytest.fixture
def signed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MEMSUITE_SIGNING_KEY", private_pem(KEY))
    (tmp_path / "r.json").write_text(MINIMAL)
    assert main(["sign", "r.json", "--public-key", "public.pem"]) == 0
    return tmp_path


def test_the_signature_is_plain_ed25519_over_the_files_bytes(signed, monkeypatch):
    assert (signed / "r.json.sig").read_bytes() == KEY.sign(MINIMAL.encode())
    assert main(VERIFY) == 0
    monkeypatch.setenv("MEMSUITE_PUBLIC_KEY", (signed / "public.pem").read_text())
    assert main(["verify", "r.json"]) == 0


def test_a_key_file_comes_before_the_variable(signed):
    other = Ed25519PrivateKey.generate()
    (signed / "key.pem").write_text(private_pem(other), newline="\r\n")

    assert main(["sign", "r.json", "--key", "key.pem", "--signature", "other.sig"]) == 0
    assert (signed / "other.sig").read_bytes() == other.sign(MINIMAL.encode())


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("r.json", MINIMAL.replace("rejected", "accepted").encode()),
        ("r.json", MINIMAL.encode() + b"\n"),
        ("r.json", b"not results"),
        ("r.json.sig", bytes(64)),
        ("r.json.sig", b""),
        ("public.pem", public_pem(Ed25519PrivateKey.generate())),
    ],
    ids=["verdict", "white space", "other file", "signature", "empty signature", "other key"],
)
def test_any_change_is_exit_1(signed, file, content):
    (signed / file).write_bytes(content)

    assert main(VERIFY) == 1


@pytest.mark.parametrize(
    "key",
    [
        "",
        "my-secret",
        private_pem(passphrase=b"x"),
        private_pem(ec.generate_private_key(ec.SECP256R1())),
    ],
    ids=["none", "not PEM", "passphrase", "not Ed25519"],
)
def test_a_bad_key_is_exit_2_and_is_never_shown(signed, monkeypatch, capsys, key):
    monkeypatch.setenv("MEMSUITE_SIGNING_KEY", key)

    assert main(["sign", "r.json"]) == 2
    message = capsys.readouterr().err
    assert "MEMSUITE_SIGNING_KEY" in message
    assert not any(line in message for line in key.splitlines())


def test_only_results_are_signed_and_no_input_is_written_over(signed):
    assert main(["sign", "public.pem"]) == 2
    assert main(["sign", "r.json", "--signature", "r.json"]) == 2
    assert (signed / "r.json").read_text() == MINIMAL
