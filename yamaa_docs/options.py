"""The options, defined once for the plugin and for the commands."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from yamaa_docs.support.cache import Cache


def _option(default: object, text: str) -> Any:
    return field(default=default, metadata={"help": text})


@dataclass(frozen=True)
class Options:
    """A field with help text is a plugin option and a flag. The others come from the shell."""

    root: Path
    sources: tuple[str, ...] = ("benchmarks",)
    repo_url: str = ""
    edit_uri: str = ""
    directory_urls: bool = True

    exclude: tuple[str, ...] = _option((), "A glob of files or folders to leave out.")
    prompts: str = _option("prompts", "The folder that holds a folder of prompts per benchmark.")
    solutions: str = _option("solutions", "The folder that holds the solutions per benchmark.")
    run_project_code: bool = _option(False, "Run benchmarks that call project functions.")
    approvals: int = _option(1, "How many reviewers must approve.")
    discussion_category: str = _option("general", "The GitHub Discussions category for reviews.")
    giscus_repo_id: str = _option("", "With a category ID, shows giscus comments.")
    giscus_category_id: str = _option("", "The ID of the Discussions category for giscus.")
    jobs: int = _option(0, "How many processes to use; 0 is one for each core.")
    cache: bool = _option(True, "Keep results in .cache/yamaa-docs between runs.")

    @property
    def store(self) -> Cache:
        return Cache(self.root / ".cache" / "yamaa-docs" if self.cache else None)


MODELS = {"sdtm": "SDTM", "send": "SEND", "adam": "ADaM"}
LEAST = {"approvals": 1, "jobs": 0}
