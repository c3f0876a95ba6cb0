"""The answers of `darn mend`. Each private class has the keys that are always there."""

from __future__ import annotations

from typing import Literal, TypedDict


class _Candidate(TypedDict):
    start_line: int
    end_line: int
    text: str


class Candidate(_Candidate, total=False):
    """A place that might have been meant, with its real text."""

    symbol: str
    occurrence: int


class _Refusal(TypedDict):
    code: str
    message: str


class Refusal(_Refusal, total=False):
    """Why darn did not act, and what a retry needs."""

    path: str
    next: str
    candidates: list[Candidate]
    suggestion: dict[Literal["old_string", "new_string"], str]


class _Answer(TypedDict):
    status: Literal["applied", "already_applied", "refused", "error"]
    summary: str
    """What to tell the model."""
    warnings: list[str]
    additions: int
    removals: int


class _Result(_Answer, total=False):
    match_quality: Literal["exact", "canon", "rstrip", "indent", "fuzzy"]
    code: str
    message: str
    refusals: list[Refusal]


class EditResult(_Result, total=False):
    """Has the new text, unless the status is refused or error."""

    text: str


class PatchResult(_Result, total=False):
    """Has the new text of each file that the patch names, or None if it is deleted, unless the patch failed."""

    files: dict[str, str | None]
