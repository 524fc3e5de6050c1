"""Detached Ed25519 signatures: 64 bytes over a file's exact bytes, as OpenSSL makes them."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from memsuite_core.util import limits
from memsuite_core.util.errors import UsageError
from memsuite_core.util.files.text import read_text

PRIVATE_KEY_VARIABLE = "MEMSUITE_SIGNING_KEY"
PUBLIC_KEY_VARIABLE = "MEMSUITE_PUBLIC_KEY"


@dataclass(frozen=True)
class Pem:
    origin: str
    data: bytes = field(repr=False)

    @classmethod
    def find(cls, file: Path | None, variable: str) -> Self:
        if file and "-----BEGIN" in str(file):
            raise UsageError(f"--key names a file. Put the key itself in {variable}.")
        text = read_text(file, limits.MIB) if file else os.environ.get(variable, "")
        if not file and not text.strip():
            raise UsageError(
                f"there is no key. Give --key FILE, or put the PEM text in {variable}."
            )
        return cls(str(file or variable), text.encode(errors="replace"))

    def private_key(self) -> Ed25519PrivateKey:
        try:
            key = serialization.load_pem_private_key(self.data, password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, Ed25519PrivateKey):
            raise UsageError(
                f"{self.origin}: this is not an Ed25519 private key in PEM, without a passphrase. "
                "`openssl genpkey -algorithm ed25519` makes one."
            )
        return key

    def public_key(self) -> Ed25519PublicKey:
        try:
            key = serialization.load_pem_public_key(self.data)
        except (ValueError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, Ed25519PublicKey):
            raise UsageError(
                f"{self.origin}: this is not an Ed25519 public key in PEM. "
                "`memsuite sign --public-key FILE` writes the signer's."
            )
        return key


def beside(file: Path) -> Path:
    return Path(f"{file}.sig")


def public_pem(key: Ed25519PrivateKey) -> bytes:
    return key.public_key().public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    )


def is_signed(data: bytes, signature: bytes, key: Ed25519PublicKey) -> bool:
    try:
        key.verify(signature, data)
    except InvalidSignature:
        return False
    return True
