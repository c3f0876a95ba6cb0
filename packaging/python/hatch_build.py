"""Puts the program at $DARN_BINARY into a wheel for $DARN_PLATFORM, as a script, so that no Python starts with it."""

import os
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BinaryHook(BuildHookInterface):  # type: ignore[type-arg]  # its parameters differ between versions
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        binary = os.environ["DARN_BINARY"]
        build_data["shared_scripts"] = {binary: os.path.basename(binary)}
        build_data["tag"] = "py3-none-" + os.environ["DARN_PLATFORM"]
        build_data["pure_python"] = False
