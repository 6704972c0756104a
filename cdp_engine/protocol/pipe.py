"""The transport to a browser started with `--remote-debugging-pipe`. POSIX only."""

import asyncio
import os
from collections.abc import Callable

from .codec import NulFraming

_READ_SIZE = 1 << 16


class PipeTransport:
    """Owns both descriptors."""

    def __init__(self, read_fd: int, write_fd: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._read_fd = read_fd
        self._write_fd = write_fd
        self._send_buffer = bytearray()
        self._closed = False
        os.set_blocking(read_fd, False)
        os.set_blocking(write_fd, False)

    def start(self, on_message: Callable[[bytes], None], on_close: Callable[[str], None]) -> None:
        framing = NulFraming()

        def read_messages() -> None:
            if chunk := os.read(self._read_fd, _READ_SIZE):
                for message in framing.feed(chunk):
                    on_message(message)
            else:
                self.close()
                on_close("The browser process ended.")

        self._loop.add_reader(self._read_fd, read_messages)

    def write(self, message: bytes) -> None:
        if not self._send_buffer:  # Commands written in one loop iteration share one system call.
            self._loop.call_soon(self._flush)
        self._send_buffer += message + b"\0"

    def close(self) -> None:
        self._flush()
        if not self._closed:
            self._closed = True
            self._loop.remove_reader(self._read_fd)
            self._loop.remove_writer(self._write_fd)
            os.close(self._read_fd)
            os.close(self._write_fd)

    def _flush(self) -> None:
        if self._closed or not self._send_buffer:
            return
        try:
            del self._send_buffer[: os.write(self._write_fd, self._send_buffer)]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # The reading side reports the disconnect.
            self._send_buffer.clear()
        if self._send_buffer:
            self._loop.add_writer(self._write_fd, self._flush)
        else:
            self._loop.remove_writer(self._write_fd)
