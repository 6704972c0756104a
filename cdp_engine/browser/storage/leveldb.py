"""Lists the keys in a LevelDB directory without opening it, since the browser holds its lock.

The formats are described in LevelDB's doc/log_format.md and doc/table_format.md, and Snappy's format_description.txt.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

_LOG_BLOCK_SIZE = 32_768
_LOG_HEADER_SIZE = 7
_LOG_FULL, _LOG_FIRST, _LOG_LAST = 1, 2, 4
_BATCH_HEADER_SIZE = 12
_PUT = b"\x01"
_TABLE_FOOTER_SIZE = 48
_TABLE_MAGIC = (0xDB4775248B80FB57).to_bytes(8, "little")
_KEY_TRAILER_SIZE = 8
_SNAPPY = 1


def list_keys(directory: Path, prefix: bytes) -> set[bytes]:
    """Every key with `prefix`, and possibly some deleted ones. Raises OSError or ValueError if a file is unreadable."""
    keys: set[bytes] = set()
    read_paths: set[Path] = set()
    # Listed again after each pass, because a compaction moves keys to a new file.
    while paths := {path for path in directory.iterdir() if path.suffix in (".log", ".ldb", ".sst")} - read_paths:
        for path in paths:
            with suppress(FileNotFoundError), path.open("rb") as file:
                file_keys = _read_log_keys(file) if path.suffix == ".log" else _read_table_keys(file, prefix)
                keys.update(key for key in file_keys if key.startswith(prefix))
        read_paths |= paths
    return keys


def _read_log_keys(file: BinaryIO) -> Iterator[bytes]:
    fragments: list[bytes] = []
    while block := file.read(_LOG_BLOCK_SIZE):
        offset = 0
        while offset + _LOG_HEADER_SIZE <= len(block):
            length, record_type = int.from_bytes(block[offset + 4 : offset + 6], "little"), block[offset + 6]
            start = offset + _LOG_HEADER_SIZE
            offset = start + length
            if offset > len(block):  # The browser is still writing this record.
                break
            if record_type in (_LOG_FULL, _LOG_FIRST):
                fragments.clear()
            fragments.append(block[start:offset])
            if record_type in (_LOG_FULL, _LOG_LAST):
                yield from _read_batch_keys(b"".join(fragments))


def _read_batch_keys(batch: bytes) -> Iterator[bytes]:
    stream = BytesIO(batch[_BATCH_HEADER_SIZE:])
    while operation := stream.read(1):
        key = stream.read(_read_varint(stream))
        if operation == _PUT:
            stream.seek(_read_varint(stream), os.SEEK_CUR)
            yield key


def _read_table_keys(file: BinaryIO, prefix: bytes) -> Iterator[bytes]:
    """Keys are sorted, so only the blocks that can hold `prefix` are decompressed."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TABLE_FOOTER_SIZE))
    footer = file.read()
    if not footer.endswith(_TABLE_MAGIC):  # A compaction is still writing it, and its inputs still exist.
        return
    handles = BytesIO(footer)
    _read_varint(handles), _read_varint(handles)  # The metaindex block's offset and size.
    for separator, handle in _parse_entries(_read_block(file, handles)):
        if separator < prefix:
            continue
        for key, _value in _parse_entries(_read_block(file, BytesIO(handle))):
            if key[: len(prefix)] > prefix:
                return
            yield key


def _read_block(file: BinaryIO, handle: BinaryIO) -> bytes:
    offset, size = _read_varint(handle), _read_varint(handle)
    file.seek(offset)
    data, compression = file.read(size), _read_integer(file, 1)
    if compression > _SNAPPY:
        raise ValueError(f"unsupported block compression {compression}")
    return _decompress_snappy(data) if compression else data


def _parse_entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    restart_count = int.from_bytes(block[-4:], "little")
    end = len(block) - 4 * (restart_count + 1)
    stream, key = BytesIO(block), b""
    while stream.tell() < end:
        shared_length, suffix_length, value_length = (_read_varint(stream) for _ in range(3))
        key = key[:shared_length] + stream.read(suffix_length)
        yield key[:-_KEY_TRAILER_SIZE], stream.read(value_length)


def _decompress_snappy(data: bytes) -> bytes:
    stream, output = BytesIO(data), bytearray()
    expected_length = _read_varint(stream)
    while len(output) < expected_length:
        argument, element_type = divmod(_read_integer(stream, 1), 4)
        if element_type == 0:
            output += stream.read(1 + (argument if argument < 60 else _read_integer(stream, argument - 59)))
            continue
        if element_type == 1:
            length, distance = argument % 8 + 4, argument // 8 * 256 + _read_integer(stream, 1)
        else:
            length, distance = argument + 1, _read_integer(stream, 2 if element_type == 2 else 4)
        if not 0 < distance <= len(output):
            raise ValueError("corrupt Snappy block")
        start = len(output) - distance
        output += (output[start : start + length] * (length // distance + 1))[:length]  # A copy may overlap itself.
    return bytes(output)


def _read_varint(stream: BinaryIO) -> int:
    value = 0
    for shift in range(0, 64, 7):
        byte = _read_integer(stream, 1)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("corrupt varint")


def _read_integer(stream: BinaryIO, size: int) -> int:
    data = stream.read(size)
    if len(data) < size:
        raise ValueError("truncated record")
    return int.from_bytes(data, "little")
