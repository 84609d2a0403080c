"""`yamaa-docs build`: MkDocs with a configuration of our own."""

import contextlib
import json
import logging
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from yamaa_docs.commands.output import (
    is_as_made,
    is_exported,
    made_here,
    record_made,
    refuse_if_open,
)
from yamaa_docs.options import Options
from yamaa_docs.site.hosts import usual_edit_uri
from yamaa_docs.support.files import content_hash, files_under, is_clutter
from yamaa_docs.support.machine import writing_to
from yamaa_docs.support.problems import InputError, Problem, relative
from yamaa_docs.support.swap import staging

THEME = Path(__file__).parent / "theme"
OFFLINE_WORKER = "search/worker.js"
_HOME = """\
---
hide: [navigation, toc]
search: {exclude: true}
---
# Mapping specifications

<meta http-equiv="refresh" content="0; url=%s">

[All specifications](specs/index.md)
"""


def build(options: Options, out: Path) -> list[Problem]:
    """The site is made beside its place and moved in whole, so a failure leaves the old one."""
    out, started = out.resolve(), time.time()
    if options.repo_url and not options.edit_uri:
        options = replace(options, edit_uri=usual_edit_uri(options.repo_url, options.root))
    out.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        with writing_to(out):
            scratch, swap = stack.enter_context(staging(out))
        _refuse_if_used(out)
        with writing_to(out):
            problems = _run_mkdocs(options, scratch)
            site = scratch / "site"
            record_made(site, {relative(p, site): content_hash(p) for p in files_under(site)})
        _refuse_if_used(out, changed_after=started)
        for path in out.glob("specs/*/*.xlsx"):
            refuse_if_open(path)
        with writing_to(out):
            swap()
    click.echo(f"Wrote the site into {relative(out, options.root)}", err=True)
    return problems


def _refuse_if_used(out: Path, changed_after: float = 0) -> None:
    made = made_here(out)
    for folder, folders, names in out.walk():
        is_top = folder == out
        folders[:] = [name for name in folders if name[0] != "." or not is_top]
        names = [name for name in names if not (is_clutter(name) or (is_top and name[0] == "."))]
        for path in (folder / name for name in names):
            name, about = relative(path, out), path.lstat()
            may_differ = max(about.st_ctime, about.st_mtime) >= changed_after
            if name not in made or (may_differ and not is_as_made(path, made[name])):
                whose = "which yamaa-docs did not write as it now is"
            elif is_exported(name):
                whose = "which was exported and is no part of a site"
            else:
                continue
            remedy = "Choose an empty folder with --out, or move that file away."
            raise InputError(out, f"the folder holds {name}, {whose}. {remedy}")


def _run_mkdocs(options: Options, scratch: Path) -> list[Problem]:
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    # MkDocs stamps its sitemap with today's date unless it is told another.
    os.environ.setdefault("SOURCE_DATE_EPOCH", "946684800")
    from mkdocs.commands.build import build as mkdocs_build
    from mkdocs.config import load_config
    from mkdocs.exceptions import Abort

    (scratch / "docs").mkdir()
    index = "specs/" if options.directory_urls else "specs/index.html"
    (scratch / "docs" / "index.md").write_text(_HOME % index, "utf-8")
    (scratch / "mkdocs.yml").write_text(json.dumps(_configuration(options)), "utf-8")
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    problems: list[Problem] = []
    try:
        config = load_config(str(scratch / "mkdocs.yml"))
        plugin: Any = config.plugins["yamaa-docs"]
        plugin.options, plugin.report = options, problems.append
        mkdocs_build(config)
    except Abort as error:
        raise InputError(options.root, "the site could not be built.") from error
    if not options.directory_urls:
        _make_search_work_from_disk(scratch / "site")
    return problems


def _configuration(options: Options) -> dict[str, Any]:
    def palette(scheme: str, media: str, icon: str, other: str) -> dict[str, Any]:
        toggle = {"icon": f"material/{icon}", "name": f"Switch to {other} mode"}
        return {"scheme": scheme, "media": f"(prefers-color-scheme: {media})", "toggle": toggle}

    return {
        "site_name": "Mapping specifications",
        "repo_url": options.repo_url or None,
        "use_directory_urls": options.directory_urls,
        "theme": {
            "name": "material",
            "custom_dir": str(THEME),
            "font": False,
            "palette": [
                palette("default", "light", "weather-night", "dark"),
                palette("slate", "dark", "weather-sunny", "light"),
            ],
        },
        "extra": {
            "generator": False,
            "homepage": "specs/" if options.directory_urls else "specs/index.html",
            "polyfills": [] if options.directory_urls else [OFFLINE_WORKER],
        },
        "nav": [{"Specifications": "specs/index.md"}],
        "not_in_nav": "/index.md",
        "plugins": ["search", "yamaa-docs"],
    }


def _make_search_work_from_disk(site: Path) -> None:
    """A page on disk may load scripts, but may neither fetch files nor start a worker from one.

    Material's own offline plugin gets round that with a script from a CDN.
    """
    index = (site / "search" / "search_index.json").read_text("utf-8")
    (site / "search" / "search_index.js").write_text(f"var __index = {index}", "utf-8")
    worker = next((site / "assets" / "javascripts" / "workers").glob("search.*.min.js"))
    source = json.dumps(worker.read_text("utf-8"))
    (site / OFFLINE_WORKER).write_text(
        'if (location.protocol === "file:") window.Worker = class extends Worker {\n'
        f"  constructor() {{ super(URL.createObjectURL(new Blob([{source}]))); }}\n"
        "};\n",
        "utf-8",
    )
