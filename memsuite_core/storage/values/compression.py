"""Unpacks a compressed value, and packs changed bytes in the same form.

A store may read only the form that it writes: its window, its header, its check, its members.
"""

import bz2
import lzma
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from memsuite_core.util import limits

_PIECE_BYTES = 1 << 14
_GAP = re.compile(rb"[\0\r\n]*")
_FLUSHED = b"\0\0\xff\xff"
"""The end of a deflate stream that its writer keeps open."""
_LIKELIEST_LEVELS = (6, 9, 1, 0, 2, 3, 4, 5, 7, 8)
_BZIP2 = re.compile(rb"BZh[1-9]")
_LZMA_ALONE = re.compile(rb"[\0-\xe0]\0...(?:\xff{8}|....\0{4})\0", re.DOTALL)
_XZ_DICTIONARY = re.compile(rb"\x21\x01([\0-\x28])\0*\Z")
_LARGEST_DICTIONARY = 8 * limits.MIB
_LZMA_MEMORY = 256 * limits.MIB
_TEXT = re.compile(rb"[ -~]{12}")

Pack = Callable[[bytes, bytes, bytes], bytes]
"""From a stream, what it holds and what it is to hold, to the new stream."""


@dataclass(frozen=True)
class _Member:
    gap: bytes
    """The padding or line break before it."""
    stream: bytes
    plain: bytes
    pack: Pack

    def holding(self, plain: bytes) -> bytes:
        is_same = plain == self.plain
        return self.gap + (self.stream if is_same else self.pack(self.stream, self.plain, plain))


@dataclass(frozen=True)
class Compressed:
    members: list[_Member]
    plain: bytes
    trailer: bytes
    """Whatever follows the last stream, such as a MAC."""

    def with_plain(self, changed: bytes) -> bytes:
        """Members keep their lengths, but for the first that differs, which takes up the change."""
        growth, start, streams = len(changed) - len(self.plain), 0, []
        for member in self.members:
            length = len(member.plain)
            if member is self.members[-1] or not changed.startswith(member.plain, start):
                length, growth = max(length + growth, 0), min(length + growth, 0)
            streams.append(member.holding(changed[start : start + length]))
            start += length
        return b"".join(streams) + self.trailer

    def with_trailer(self, changed: bytes) -> bytes:
        return b"".join(member.gap + member.stream for member in self.members) + changed


def unpacked(data: bytes) -> Compressed | None:
    """None unless the data starts with a whole stream, since packing a torn one would mend it."""
    members, start, end, room = list[_Member](), 0, 0, limits.STORAGE_FILE_BYTES
    while member := _member_at(data, start, data[end:start], room):
        members.append(member)
        end, room = start + len(member.stream), room - len(member.plain)
        gap = _GAP.match(data, end)
        start = gap.end() if gap else end
    if not members:
        return None
    return Compressed(members, b"".join(member.plain for member in members), data[end:])


def _member_at(data: bytes, start: int, gap: bytes, room: int) -> _Member | None:
    for decompressor, pack in _forms(data[start : start + 14]):
        if found := _stream_at(data, start, decompressor, room):
            return _Member(gap, *found, pack)
    # Bare deflate has no mark and no checksum, so only all of a value counts, and only with text.
    if not start and not data.isascii():
        found = _stream_at(data, 0, zlib.decompressobj(-zlib.MAX_WBITS), room)
        if found and found[0] == data and _TEXT.search(found[1]):
            return _Member(gap, *found, partial(_deflate, zlib.MAX_WBITS))
    return None


def _forms(head: bytes) -> Iterator[tuple[Any, Pack]]:
    """A decompressor for each form that may start so."""
    if head.startswith(b"\x1f\x8b"):
        yield zlib.decompressobj(16 + zlib.MAX_WBITS), _gzip
    if head[1:] and head[0] & 0x8F == 8 and int.from_bytes(head[:2]) % 31 == 0:
        yield zlib.decompressobj(), _zlib
    if _BZIP2.match(head):
        yield bz2.BZ2Decompressor(), _bzip2
    if head.startswith(b"\xfd7zXZ\0"):
        yield lzma.LZMADecompressor(lzma.FORMAT_XZ, _LZMA_MEMORY), _xz
    if _LZMA_ALONE.match(head) and any(head[1:5]) and any(head[5:13]):
        yield lzma.LZMADecompressor(lzma.FORMAT_ALONE, _LZMA_MEMORY), _lzma_alone


def _stream_at(data: bytes, start: int, decompressor: Any, room: int) -> tuple[bytes, bytes] | None:
    """The stream and what it holds. It is fed in pieces, since what follows it gets copied."""
    plain = bytearray()
    with suppress(zlib.error, lzma.LZMAError, OSError):
        for at in range(start, len(data), _PIECE_BYTES):
            piece = data[at : at + _PIECE_BYTES]
            plain += decompressor.decompress(piece, room - len(plain) + 1)
            if len(plain) > room:
                return None
            if decompressor.eof:
                return data[start : at + len(piece) - len(decompressor.unused_data)], bytes(plain)
        if plain and data.endswith(_FLUSHED) and hasattr(decompressor, "flush"):
            return data[start:], bytes(plain)
    return None


def _deflate(window: int, stream: bytes, old: bytes, new: bytes) -> bytes:
    """Compresses `new` at the level that reproduces the old stream, which does not record it."""
    ending = zlib.Z_SYNC_FLUSH if stream.endswith(_FLUSHED) else zlib.Z_FINISH

    def packed(plain: bytes, level: int) -> bytes:
        compressor = zlib.compressobj(level, wbits=-window)
        return compressor.compress(plain) + compressor.flush(ending)

    levels = (level for level in _LIKELIEST_LEVELS if packed(old, level) == stream)
    return packed(new, next(levels, _LIKELIEST_LEVELS[0]))


def _framed(header: int, check: bytes, window: int, stream: bytes, old: bytes, new: bytes) -> bytes:
    if stream.endswith(_FLUSHED):
        check = b""
    body = stream[header : len(stream) - len(check)]
    return stream[:header] + _deflate(window, body, old, new) + check


def _zlib(stream: bytes, old: bytes, new: bytes) -> bytes:
    window = max((stream[0] >> 4) + 8, 9)  # zlib's smallest, which keeps within a window of 8
    return _framed(2, zlib.adler32(new).to_bytes(4), window, stream, old, new)


def _gzip(stream: bytes, old: bytes, new: bytes) -> bytes:
    """The header stays, with the optional fields of RFC 1952."""
    has_crc, has_extra, has_name, has_comment = (stream[3] >> bit & 1 for bit in range(1, 5))
    header = 10 + has_extra * (2 + int.from_bytes(stream[10:12], "little"))
    for _ in range(has_name + has_comment):
        header = stream.index(0, header) + 1
    check = struct.pack("<II", zlib.crc32(new), len(new))
    return _framed(header + 2 * has_crc, check, zlib.MAX_WBITS, stream, old, new)


def _bzip2(stream: bytes, old: bytes, new: bytes) -> bytes:
    return bz2.compress(new, int(stream[3:4]))


def _xz(stream: bytes, old: bytes, new: bytes) -> bytes:
    """A reader may limit its memory, so the dictionary must not grow."""
    size = _LARGEST_DICTIONARY
    if found := _XZ_DICTIONARY.search(stream[12 : 12 + 4 * stream[12]]):
        size = min((2 | found[1][0] & 1) << (found[1][0] // 2 + 11), size)
    filters = [{"id": lzma.FILTER_LZMA2, "dict_size": size}]
    return lzma.compress(new, check=stream[7], filters=filters)


def _lzma_alone(stream: bytes, old: bytes, new: bytes) -> bytes:
    settings, size, length = struct.unpack_from("<BIq", stream)
    options = {"lc": settings % 9, "lp": settings // 9 % 5, "pb": settings // 45}
    size = min(max(size, 4096), _LARGEST_DICTIONARY)
    filters = [{"id": lzma.FILTER_LZMA1, "dict_size": size, **options}]
    body = lzma.compress(new, lzma.FORMAT_ALONE, filters=filters)[13:]
    return stream[:5] + struct.pack("<q", length if length < 0 else len(new)) + body
