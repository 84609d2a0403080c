"""A benchmark's prompts and solutions, which live outside its folder."""

from pathlib import Path

from yamaa_docs.options import Options
from yamaa_docs.sources.discover import Unit
from yamaa_docs.support.files import child, is_inside

PROMPT_TIERS = {"full.md": "Full", "conventions.md": "Conventions only", "brief.md": "Brief"}
SOLUTION_LANGUAGES = {"result.R": "R", "result.py": "Python", "result.sas": "SAS"}


def companion_files(unit: Unit, options: Options) -> dict[str, Path]:
    """By file name. Each root is looked for beside the site, and then in the unit's repository."""
    found: dict[str, Path] = {}
    for root, names in ((options.prompts, PROMPT_TIERS), (options.solutions, SOLUTION_LANGUAGES)):
        folders = (
            base / root / unit.path.name for base in dict.fromkeys((options.root, unit.root))
        )
        if folder := next((folder for folder in folders if folder.is_dir()), None):
            home = folder.parent.resolve()
            paths = {name: child(home / folder.name, name) for name in names}
            found |= {name: path for name, path in paths.items() if path and is_inside(path, home)}
    ignored = unit.benchmark.ignored if unit.benchmark else {}
    return {name: path for name, path in found.items() if path not in ignored}
