"""The one `darn mend` that all calls share."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import subprocess
import threading
from importlib import metadata


def binary_path() -> str:
    """Return the path of the darn program: $DARN_BINARY, or else the one that the wheel installed."""
    if given := os.environ.get("DARN_BINARY"):
        return given
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("darn-edit") or []:
            if file.name in ("darn", "darn.exe"):
                # `pip install --target` records the script two folders above where it puts it.
                for path in (str(file.locate()), os.path.join(os.path.dirname(__file__), "..", "bin", file.name)):
                    if os.path.isfile(path):
                        return os.path.abspath(path)
    raise FileNotFoundError("the darn program is not installed: install darn-edit's wheel again, or set DARN_BINARY")


class _Child:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._inherited: list[object] = []

    def forget(self) -> None:
        """Start afresh, as a forked process must: it would read its parent's answers."""
        self._inherited.append(self._process)  # collecting it could flush half a request of the parent's
        self._turn, self._process = threading.Lock(), None

    def ask(self, line: bytes) -> bytes:
        with self._turn:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._process = subprocess.Popen([binary_path(), "mend"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert self._process.stdin and self._process.stdout
            try:
                self._process.stdin.write(line)
                self._process.stdin.flush()
                answer: bytes = self._process.stdout.readline()
                if not answer.endswith(b"\n"):
                    raise OSError(f"darn mend ended with status {self._process.wait()}")
            except BaseException:
                self.stop()  # after an interrupt, this call's answer would go to the next
                raise
            return answer

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with contextlib.suppress(OSError), process:
                process.kill()


_child = _Child()
atexit.register(_child.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_child.forget)


def ask(**fields: object) -> object:
    """Send the fields that are not None as one request, and return its answer."""
    request = {name: value for name, value in fields.items() if value is not None}
    return json.loads(_child.ask(json.dumps(request).encode() + b"\n"))
