"""The `exclude` option."""

import re
from collections.abc import Callable
from pathlib import Path

from yamaa_docs.options import Options
from yamaa_docs.support.problems import relative

type Excluder = Callable[[Path, str], bool]


def excluder(options: Options, source: Path) -> Excluder:
    """Globs match as in .gitignore, from the source or from the site's own folder.

    The second argument of the result is "/" for a folder.
    """
    if not options.exclude:
        return lambda path, suffix: False
    from pathspec import GitIgnoreSpec

    globs = GitIgnoreSpec.from_lines(_as_meant(glob, options.root) for glob in options.exclude)
    bases = (source if source.is_dir() else source.parent, options.root)
    return lambda path, suffix: any(
        globs.match_file(relative(path, base).lower() + suffix)
        for base in bases
        if path.is_relative_to(base)
    )


def _as_meant(glob: str, root: Path) -> str:
    """A glob that fails to match publishes too much, so one typed on Windows works anywhere."""
    glob = re.sub(r"\\(?![\[\]#! ])", "/", glob).lower()
    for start in ("./", f"{root.as_posix().lower()}/"):
        if glob.startswith(start):
            return f"/{glob.removeprefix(start)}"
    return glob
