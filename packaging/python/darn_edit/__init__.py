"""Mends the file edits of coding agents: text in, text out.

A refusal is a result. The functions raise only OSError, if darn cannot run. Threads may share them.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import cast

from ._child import ask, binary_path
from ._results import Candidate, EditResult, PatchResult, Refusal

__all__ = ["Candidate", "EditResult", "PatchResult", "Refusal", "binary_path", "mend_edit", "mend_patch"]


def mend_edit(
    path: str,
    text: str,
    old_string: str,
    new_string: str,
    *,
    replace_all: bool = False,
    base: str | None = None,
    occurrence: int | None = None,
    near: int | None = None,
    within: str | None = None,
    force: bool = False,
) -> EditResult:
    """Make an edit to a text.

    path only names the language. base is the text that the model last saw, if the file has changed since.
    occurrence, near (a line) and within (a symbol) choose among several matches. force lifts the parse check, and the
    checks for a repeated edit and for a "rest unchanged" comment.
    """
    answer = ask(
        path=path,
        text=text,
        old_string=old_string,
        new_string=new_string,
        replace_all=replace_all,
        base=base,
        occurrence=occurrence,
        near=near,
        within=within,
        force=force,
    )
    return cast(EditResult, answer)


def mend_patch(files: Mapping[str, str], patch: str, *, base: Mapping[str, str] | None = None) -> PatchResult:
    """Apply V4A, a unified or git diff, or SEARCH/REPLACE blocks to texts, whole or not at all.

    files has the text of each file that the patch may change, by its path in the patch. base has the texts that the
    model last saw, of files that have changed since.
    """
    return cast(PatchResult, ask(files=dict(files), patch=patch, base=dict(base) if base else None))
