"""From MkDocs' edit link for a page to the edit link for any file of the repository."""

import warnings
from pathlib import Path
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page

from yamaa_docs.site.hosts import usual_edit_uri
from yamaa_docs.support.problems import relative
from yamaa_docs.support.repository import repository_of

_PROBE = "yamaa-docs-probe/file.yaml"


def edit_uri_of(config: MkDocsConfig, root: Path) -> str:
    """With `{path}` or `{path!q}` for a path from the top of the repository. Empty for no links."""
    if config.repo_url and not _is_configured(config):
        # MkDocs' own guess is a branch named master.
        return usual_edit_uri(config.repo_url, root)
    probe = File(_PROBE, config.docs_dir, config.site_dir, config.use_directory_urls)
    address = Page(None, probe, config).edit_url or ""
    if (config.repo_url or "").endswith(".git"):
        address = address.replace(f"{config.repo_url}/", f"{str(config.repo_url)[:-4]}/", 1)
    docs = Path(config.docs_dir).resolve()
    for field, probed in (("{path}", _PROBE), ("{path!q}", quote(_PROBE, safe=""))):
        before, found, after = address.partition(probed)
        if found:
            return (
                _above(before, (relative(docs, repository_of(root) or root), docs.name, "docs"))
                + field
                + after
            )
    return ""


def _is_configured(config: MkDocsConfig) -> bool:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        given = config.user_configs
    names = ("edit_uri", "edit_uri_template")
    return any(layer.get(name) is not None for layer in given for name in names)


def _above(address: str, folders: tuple[str, ...]) -> str:
    """MkDocs' link leads into the docs folder, but specs lie anywhere in the repository."""
    for folder in (f"{name}/" for name in folders):
        for ending in (folder, quote(folder), quote(folder, safe="")):
            if address.endswith((f"/{ending}", f"={ending}", f"%2F{ending}")):
                return address.removesuffix(ending)
    return address
