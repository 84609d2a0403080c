"""Links to a spec in its repository, on each host."""

import pytest
from mkdocs.config import load_config

from tests.helpers import SPEC, commit, git, run, write
from yamaa_docs.options import Options
from yamaa_docs.shell.edit_links import edit_uri_of
from yamaa_docs.site.links import Links

GITHUB, FILE = "https://github.com/example/specs", "adam/ad%20sl.yaml"
AZURE, BITBUCKET = "https://dev.azure.com/o/p/_git/specs", "https://bitbucket.org/example/specs"
SERVER = "https://git.example.org/projects/P/repos/specs"
AT_LINE = "&line=7&lineEnd=8&lineStartColumn=1&lineEndColumn=1"


def source_link(root, repository, settings=""):
    file = write(root / "mkdocs.yml", f"site_name: x\nrepo_url: {repository}\n{settings}\n")
    (root / "docs").mkdir(exist_ok=True)
    options = Options(root, repo_url=repository, edit_uri=edit_uri_of(load_config(str(file)), root))
    return Links(options, "").view(root / "adam/ad sl.yaml", 7)


@pytest.mark.parametrize(
    ("repository", "settings", "link"),
    [
        (GITHUB, "", f"/blob/main/{FILE}#L7"),
        (GITHUB, "edit_uri: edit/master/docs/", f"/blob/master/{FILE}#L7"),
        (f"{GITHUB}.git", "edit_uri: edit/dev/docs", f"/blob/dev/{FILE}#L7"),
        (GITHUB, "edit_uri: /example/specs/edit/dev/docs/", f"/blob/dev/{FILE}#L7"),
        (GITHUB, "edit_uri_template: 'blob/v1/docs/{path}?plain=1'", f"/blob/v1/{FILE}?plain=1#L7"),
        ("https://gitlab.com/edit/edit", "edit_uri: -/edit/a/docs/", f"/-/blob/a/{FILE}#L7"),
        (BITBUCKET, "", f"/src/main/{FILE}#lines-7"),
        (BITBUCKET, "edit_uri_template: 'src/a/docs/{path}?mode=edit'", f"/src/a/{FILE}#lines-7"),
        (SERVER, "edit_uri: browse/docs/", f"/browse/{FILE}#7"),
        (AZURE, "", f"?path=/{FILE}&version=GBmain{AT_LINE}"),
        (AZURE, "edit_uri: '?path=/docs/'", f"?path=/{FILE}{AT_LINE}"),
        (
            AZURE,
            "edit_uri_template: '?path=docs%2F{path!q}'",
            f"?path=adam%2Fad%20sl.yaml{AT_LINE}",
        ),
    ],
)
def test_a_source_link(tmp_path, repository, settings, link):
    assert source_link(tmp_path, repository, settings) == repository.removesuffix(".git") + link


def test_an_empty_edit_uri_turns_the_links_off(tmp_path):
    assert source_link(tmp_path, GITHUB, "edit_uri: ''") is None


def test_the_branch_is_one_that_the_remote_has(tmp_path):
    origin = write(tmp_path / "origin/spec.yaml", SPEC).parent
    commit(origin, "Start")
    git(origin, "branch", "-m", "trunk")
    git(origin, "branch", "release")
    run(origin, "build", "spec.yaml", "--repo-url", GITHUB)
    page = (origin / "site/specs/origin/index.html").read_text("utf-8")
    assert f"{GITHUB}/edit/trunk/spec.yaml" in page
    git(tmp_path, "clone", "-q", origin, "clone")
    for words, branch in (
        (["release"], "release"),
        (["-b", "mine"], "trunk"),
        (["--detach"], "trunk"),
    ):
        git(tmp_path / "clone", "checkout", "-q", *words)
        assert f"/blob/{branch}/" in source_link(tmp_path / "clone", GITHUB)
