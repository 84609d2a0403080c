"""Asking git, in the same way whatever started us, and saying why it gave no answer."""

import os
import re
import subprocess
from pathlib import Path

from yamaa_docs.support.problems import InputError

# A hook or an editor sets these for its own repository, or to change how paths are matched.
_INHERITED = re.compile(
    r"GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|GRAFT_FILE|SHALLOW_FILE"
    r"|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|\w+_PATHSPECS)"
)


def repository_of(path: Path) -> Path | None:
    folder, below = str(path), None
    while folder != below:
        if os.path.lexists(f"{folder}/.git"):
            return Path(folder)
        folder, below = os.path.dirname(folder), folder
    return None


def git_environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not _INHERITED.fullmatch(name)}
    # A partial clone must not fetch. Older releases of git know only the second setting.
    offline = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
    return kept | offline | {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}


def ask_git(root: Path, *words: str, may_find_nothing: bool = False) -> str:
    try:
        done = subprocess.run(["git", *words], cwd=root, env=git_environment(), capture_output=True)
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(root, "git cannot be run. Install it.") from error
    if done.returncode and not (may_find_nothing and done.returncode == 1):
        raise InputError(root, _cause(done.stderr.decode(errors="replace")))
    return done.stdout.decode(errors="replace")


def published_branch(root: Path) -> str | None:
    """The branch that is checked out, or the remote's main one if the remote does not have it."""

    def ask(*words: str) -> str:
        return ask_git(root, *words, may_find_nothing=True).strip()

    try:
        current = ask("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/")
        if current and ask("rev-parse", "-q", "--verify", f"refs/remotes/origin/{current}"):
            return current
        main = ask("symbolic-ref", "-q", "refs/remotes/origin/HEAD")
    except InputError:
        return None
    return main.removeprefix("refs/remotes/origin/") or current or None


def _cause(said: str) -> str:
    if trust := re.search(r"git config --global --add safe\.directory .+", said):
        return (
            "git refuses the repository, because another user owns it (dubious ownership). "
            f"If you trust that user, run: {trust[0].strip()}"
        )
    return f"git cannot read the repository ({said.strip().partition('\n')[0]})."
