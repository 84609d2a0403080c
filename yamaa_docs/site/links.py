"""Addresses: between the site's own pages, and to the repository."""

import functools
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from yamaa_docs.options import Options
from yamaa_docs.site.hosts import at_line, viewing
from yamaa_docs.support.problems import relative
from yamaa_docs.support.repository import repository_of

STATUS_PAGE, READINESS_PAGE, HELP_PAGE = "review-status", "submission-readiness", "how-to-review"
CODELISTS_PAGE, VARIABLES_PAGE = "all-codelists", "all-variables"
SOURCES_PAGE = "all-sources"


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
        return self._filled(self._edit_template, path)

    def view(self, path: Path, line: int | None = None) -> str | None:
        address = self._filled(viewing(self._edit_template), path)
        return at_line(address, line) if address and line else address

    def _filled(self, template: str, path: Path) -> str | None:
        root = _repository_of(self.options.root) or self.options.root
        # A submodule's files are at another address.
        if not (
            template and path.is_relative_to(root) and _repository_of(path.parent) in (root, None)
        ):
            return None
        name = quote(relative(path, root), errors="replace")
        return template.replace("{path}", name).replace("{path!q}", name.replace("/", "%2F"))

    @property
    def github(self) -> str | None:
        """The repository's address, if it is on GitHub."""
        is_github = urlsplit(self._repository).netloc.lower() in ("github.com", "www.github.com")
        return self._repository if is_github else None

    @property
    def _repository(self) -> str:
        return self.options.repo_url.rstrip("/").removesuffix(".git")

    @functools.cached_property
    def _edit_template(self) -> str:
        """`edit_uri` is joined as MkDocs joins it, but leads to the top of the repository."""
        repository, uri = self._repository, self.options.edit_uri
        if not (uri and (repository or urlsplit(uri).scheme)):
            return ""
        template = uri if "{path" in uri else f"{uri.rstrip('/')}/{{path}}"
        return urljoin(repository if uri.startswith(("?", "#")) else f"{repository}/", template)


_repository_of = functools.lru_cache(maxsize=256)(repository_of)
