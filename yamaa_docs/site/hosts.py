"""What differs between the hosts of repositories, and MkDocs does not know."""

import re
from pathlib import Path
from urllib.parse import quote, urlsplit

from yamaa_docs.support.repository import published_branch, repository_of


def usual_edit_uri(repo_url: str, root: Path) -> str:
    """Where the host edits a file of the branch that git names."""
    repository = repository_of(root)
    branch = quote((repository and published_branch(repository)) or "main")
    if _is_azure(repo_url):
        return f"?path=/{{path}}&version=GB{branch}"
    return f"src/{branch}/" if _is_bitbucket(repo_url) else f"edit/{branch}/"


def viewing(edit_template: str) -> str:
    """The same address for reading, which needs no account."""
    # The path begins with the owner and the repository, either of which may be named "edit".
    for editing, reading in (("edit", "blob"), ("_edit", "src/branch")):
        if found := re.fullmatch(rf"(\w+://(?:[^/]+/){{3,}}?){editing}(/.*)", edit_template):
            return found[1] + reading + found[2]
    return re.sub(r"(?<=[?&])mode=edit&?", "", edit_template).rstrip("?&")


def at_line(address: str, line: int) -> str:
    if _is_azure(address):
        return f"{address}&line={line}&lineEnd={line + 1}&lineStartColumn=1&lineEndColumn=1"
    if _is_bitbucket(address):
        return f"{address}#lines-{line}"
    is_bitbucket_server = re.search(r"/repos/[^/]+/browse/", address)
    return f"{address}#{line}" if is_bitbucket_server else f"{address}#L{line}"


def _is_azure(address: str) -> bool:
    return "/_git/" in urlsplit(address).path


def _is_bitbucket(address: str) -> bool:
    return urlsplit(address).hostname == "bitbucket.org"
