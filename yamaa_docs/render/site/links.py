"""Addresses: between the site's own pages, and to the repository."""

import functools
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from yamaa_docs.options import Options
from yamaa_docs.spec.discover import repository_of
from yamaa_docs.support.problems import relative

STATUS_PAGE, READINESS_PAGE, HELP_PAGE = "review-status", "submission-readiness", "how-to-review"
CODELISTS_PAGE, VARIABLES_PAGE = "all-codelists", "all-variables"


@dataclass(frozen=True)
class Links:
    """Links from the page in `folder`, which like every page is that folder's index."""

    options: Options
    folder: str

    def page(self, folder: str, fragment: str = "") -> str:
        ending = "" if self.options.directory_urls else "index.html"
        path = "" if folder == self.folder else self.file(f"{folder}/" if folder else "") + ending
        return path + (f"#{fragment}" if fragment else "") or "./"

    def file(self, path: str) -> str:
        """`path` is relative to the folder of generated pages."""
        if self.folder and path.startswith(f"{self.folder}/"):
            return quote(path.removeprefix(f"{self.folder}/"))
        depth = self.folder.count("/") + 1 if self.folder else 0
        return "../" * depth + quote(path)

    def edit(self, path: Path) -> str | None:
        base, root = self._edit_base, _site_root(self.options.root)
        if not base or not path.is_relative_to(root):
            return None
        return base + quote(relative(path, root), errors="replace")

    def view(self, path: Path, line: int | None = None) -> str | None:
        address, base = self.edit(path), self._edit_base
        if address is None:
            return None
        before, found, after = base.rpartition("/edit/")
        viewing = f"{before}/blob/{after}" if found else base
        return viewing + address.removeprefix(base) + (f"#L{line}" if line else "")

    @property
    def github(self) -> str | None:
        """The repository's address, if it is on GitHub."""
        is_github = urlsplit(self._repository).netloc.lower() in ("github.com", "www.github.com")
        return self._repository if is_github else None

    @property
    def _repository(self) -> str:
        return self.options.repo_url.rstrip("/").removesuffix(".git")

    @functools.cached_property
    def _edit_base(self) -> str:
        repository, edit_uri = self._repository, self.options.edit_uri
        if urlsplit(edit_uri).scheme:
            return edit_uri.rstrip("/") + "/"
        return f"{repository}/{edit_uri.strip('/')}/" if repository and edit_uri else ""


@functools.cache
def _site_root(root: Path) -> Path:
    return repository_of(root) or root
