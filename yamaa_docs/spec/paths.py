"""Which file a data path names, wherever the checkout is and after the spec has moved."""

import posixpath
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, Self

from yamaa_docs.spec.definition import digest_of
from yamaa_docs.support.problems import relative

_HIDDEN = "[folder "


class Whereabouts(NamedTuple):
    """A spec file, and the folder that its definition's paths start from, both from one root."""

    spec: str = ""
    base: str = ""

    @classmethod
    def of(cls, spec: Path, project: Path | None, root: Path) -> Self:
        return cls(relative(spec, root), relative((project or spec).parent, root))

    def from_root(self, path: str) -> str:
        return path if path.startswith(_HIDDEN) else posixpath.normpath(f"{self.base}/{path}")

    def from_spec(self, path: str) -> str:
        if path.startswith(_HIDDEN):
            return path
        # Deep enough that no `..` is lost at the top.
        top = "/_" * (self.from_root(path).count("..") + self.spec.count(".."))
        folder = posixpath.dirname(self.spec)
        return posixpath.relpath(f"{top}/{self.from_root(path)}", f"{top}/{folder}")


def is_same_file(old: str, then: Whereabouts, new: str, now: Whereabouts) -> bool:
    """A file may have moved with the study, moved with the spec, or stayed where it was."""
    return (
        old == new
        or then.from_spec(old) == now.from_spec(new)
        or then.from_root(old) == now.from_root(new)
    )


def path_fields(spec: dict[str, Any]) -> dict[str, tuple[dict[str, Any], str]]:
    """The mapping and field that hold each data path, by the engine's name for that place."""
    found = {f"input.{name}.path": (given, "path") for name, given in spec["input"].items()}
    output = spec["output"]
    return found | {f"output.{f}": (output, f) for f in ("path", "report") if f in output}


def is_absolute(written: str) -> bool:
    return bool(PureWindowsPath(written).anchor)


def hidden_folder(absolute: str) -> str:
    """The folder is not published, but pointing at another one must still count as a change."""
    path = PureWindowsPath(absolute)
    return f"{_HIDDEN}{digest_of(str(path.parent))[:8]}]/{path.name}"
