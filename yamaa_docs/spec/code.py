"""The code behind a project's functions, where it lies in the repository. None of it is run."""

import ast
import functools
import hashlib
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from yamaa_docs.support.files import normal

type Reader = Callable[[Path], bytes | None]
# The content of each file that was looked for; None for one that is absent.
type Files = dict[Path, bytes | None]

_CODE_FOLDERS = ("", "python", "src")
_LOCAL_PACKAGE = re.compile(rb'\b(?:editable|directory|path)\s*=\s*"([^"\0]+)"')
_PYTHON_CALL, _R_CALL = re.compile(r"(\w+(?:\.\w+)*)\.\w+"), re.compile(r"([\w.]+):::?([\w.]+)")


def code_homes(project: Path, function: Path, locks: Files) -> list[Path]:
    """Where to look, nearest first: around the project, and in the packages that it locks."""
    homes = [project.parent, function.parent]
    for lock, content in locks.items():
        named = (found.decode(errors="replace") for found in _LOCAL_PACKAGE.findall(content or b""))
        homes += (normal(lock.parent / name) for name in named if not os.path.isabs(name))
    for folder in project.parents:
        homes.append(folder)
        if os.path.lexists(folder / ".git"):
            break
    return list(dict.fromkeys(homes))


def code_files(implementations: dict[str, object], homes: list[Path], read: Reader) -> Files:
    found: Files = {}

    def has(path: Path) -> bool:
        if path not in found:
            found[path] = read(path)
        return found[path] is not None

    if call := _PYTHON_CALL.fullmatch(str(implementations.get("python"))):
        module = call[1].split(".")
        roots = (home / folder for home in homes for folder in _CODE_FOLDERS)
        if root := next((r for r in roots if any(map(has, _module_files(r, module)))), None):
            _follow_imports(root, module, has, found)
    if call := _R_CALL.fullmatch(str(implementations.get("r"))):
        package, name = call.groups()
        folders = (home / f for home in homes for f in (f"{package}/R", f"r/{package}/R", "R"))
        any(has(folder / f"{stem}.R") for folder in folders for stem in (name, package))
    return found


def code_hash(files: Files) -> str | None:
    """It does not depend on where the files lie, or on how they were saved."""
    hashes = sorted(text_hash(content) for content in files.values() if content is not None)
    return hashlib.sha256("".join(hashes).encode()).hexdigest() if hashes else None


def text_hash(content: bytes) -> str:
    lines = content.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n").splitlines()
    return hashlib.sha256(b"\n".join(lines)).hexdigest()


def _module_files(root: Path, module: list[str]) -> tuple[Path, Path]:
    return root.joinpath(*module, "__init__.py"), root.joinpath(*module[:-1], f"{module[-1]}.py")


def _follow_imports(
    root: Path, start: list[str], has: Callable[[Path], bool], found: Files
) -> None:
    """Look at a module, the packages above it, and whatever they import from the same folder."""
    pending, seen = [start], set()
    while pending:
        module = pending.pop()
        if not module or tuple(module) in seen:
            continue
        seen.add(tuple(module))
        pending.append(module[:-1])
        if file := next(filter(has, _module_files(root, module)), None):
            package = list(file.parent.relative_to(root).parts)
            for level, name in _imports(found[file] or b""):
                above = package[: max(0, len(package) + 1 - level)] if level else []
                pending.append([*above, *name.split(".")])


@functools.lru_cache(maxsize=256)
def _imports(content: bytes) -> list[tuple[int, str]]:
    """Each name that may be a module, with its number of leading dots."""
    try:
        with warnings.catch_warnings(action="ignore"):
            named = list(_imported(ast.parse(content)))
    except (SyntaxError, RecursionError):
        return []
    standard = sys.stdlib_module_names
    return [(dots, name) for dots, name in named if dots or name.split(".")[0] not in standard]


def _imported(tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                parts = (part for part in (node.module, alias.name) if part and part != "*")
                yield node.level, ".".join(parts) or "__init__"
