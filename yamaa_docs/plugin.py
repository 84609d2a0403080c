"""The MkDocs plugin: a thin shell around `build_site`."""

import dataclasses
import difflib
import posixpath
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config import config_options
from mkdocs.config.base import ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from yamaa_docs.options import LEAST, Options
from yamaa_docs.shell.other_plugins import add_to_printed_site, place_in_language, translator
from yamaa_docs.support.files import write_whole
from yamaa_docs.support.machine import MachineError, in_words, is_machine_fault
from yamaa_docs.support.problems import Problem
from yamaa_docs.support.workers import collecting_rarely

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from yamaa_docs.site.jobs import Site

log = get_plugin_logger("yamaa-docs")

SPECS = "specs"
PLACEHOLDER = "<!-- yamaa-docs -->"
END_OF_SEARCH_TEXT = "<!-- /yamaa-docs -->"


def _scheme() -> tuple[tuple[str, Any], ...]:
    def option(default: Any) -> Any:
        if isinstance(default, tuple):
            return config_options.ListOfItems(config_options.Type(str), default=list(default))
        return config_options.Type(type(default), default=default)

    fields = (f for f in dataclasses.fields(Options) if f.metadata or f.name == "sources")
    return tuple((field.name, option(field.default)) for field in fields)


class WholeFile(File):
    """A generated file that a full disk or an interrupt cannot leave half written."""

    def copy_file(self, dirty: bool = False) -> None:
        write_whole(Path(self.abs_dest_path), self.content_bytes)


class ShellPage(Page):
    """A heading and the placeholder, which are not worth starting a Markdown parser for."""

    def render(self, config: MkDocsConfig, files: Files) -> None:
        markdown = self.markdown or ""
        if markdown.startswith("# ") and self.file.content_string.endswith(markdown):
            self.content = f"<h1>{self.meta['title']}</h1>\n{PLACEHOLDER}"
        else:
            # Another plugin has added to it.
            super().render(config, files)


class YamaaDocsPlugin(BasePlugin):  # type: ignore[type-arg,no-untyped-call]
    config_scheme = _scheme()
    # The `build` command sets these, since its mkdocs.yml is not in the working folder.
    options: Options | None = None
    report: Callable[[Problem], None] | None = None

    site: "Site"
    is_serving = False
    server: "LiveReloadServer | None" = None

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """A mistyped option is an error, since ignoring `exclude` would publish too much."""
        known = [name for name, _ in self.config_scheme]
        errors, _ = super().load_config(options, config_file_path)
        for name in options.keys() - {*known, "enabled"}:
            close = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Use: {', '.join(known)}."
            errors.append((name, ValidationError(f"{name} is not an option. {hint}")))
        return errors, []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.is_serving = command == "serve"

    def on_config(self, config: MkDocsConfig) -> None:
        self.site_dir = Path(config.site_dir)
        if not self.config["sources"]:
            raise PluginError("yamaa-docs: sources is empty. List the folders that hold the specs.")
        for name, least in LEAST.items():
            if self.config[name] < least:
                raise PluginError(f"yamaa-docs: the option {name} must be at least {least}.")
        # A site in several languages is built several times from one configuration.
        if (styles := f"{SPECS}/assets/yamaa-docs.css") not in config.extra_css:
            config.extra_css.append(styles)
            config.extra_javascript.append(f"{SPECS}/assets/yamaa-docs.js")
        if config.nav is not None and f"{SPECS}/index.md" not in str(config.nav):
            config.nav.append({"Specifications": f"{SPECS}/index.md"})

    def _on_files_in_turn(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        return files if translator(config) else self._add_files(files, config)

    @event_priority(-101)
    def _on_files_once_translated(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        return self._add_files(files, config) if translator(config) else files

    on_files = CombinedEvent(_on_files_in_turn, _on_files_once_translated)

    @collecting_rarely()
    def _add_files(self, files: Files, config: MkDocsConfig) -> Files:
        from yamaa_docs.site.jobs import build_site

        self.settings = self.options or _options(self.config, config)
        try:
            self.site = build_site(self.settings, study_workbooks_later=self.is_serving)
        except (MachineError, OSError) as error:
            message = in_words(error) if isinstance(error, OSError) else str(error)
            if self.report:
                raise MachineError(message) from error
            raise PluginError(f"yamaa-docs: {message}") from error
        self.pages = {
            posixpath.join(SPECS, page.folder, "index.md"): page for page in self.site.pages
        }
        taken = {file.dest_uri.lower(): file for file in files}
        named = str(config.nav)
        made: dict[str, str | bytes] = {path: page.markdown for path, page in self.pages.items()}
        made |= {f"{SPECS}/{path}": content for path, content in self.site.files.items()}
        for path, content in made.items():
            is_listed = path == f"{SPECS}/index.md" or (path in self.pages and path in named)
            inclusion = InclusionLevel.INCLUDED if is_listed else InclusionLevel.NOT_IN_NAV
            file = WholeFile.generated(config, path, content=content, inclusion=inclusion)
            file.edit_uri = None
            if i18n := translator(config):
                place_in_language(file, i18n)
            if other := taken.get(file.dest_uri.lower()):
                raise PluginError(
                    f"yamaa-docs: {other.src_uri} in the docs folder has the same URL as the "
                    f"generated {file.dest_uri}. Move or rename it."
                )
            if path in self.pages and not is_listed:
                file.page = ShellPage(None, file, config)
            files.append(file)
        for problem in self.site.problems:
            (self.report or self._warn)(problem)
        self._watch()
        return files

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        """The theme's search reads this. In Material, our script finds the variables instead."""
        from yamaa_docs.site.finding import headings_html

        if own := self.pages.get(page.file.src_uri):
            # MkDocs has not seen the body, so it cannot judge links to the anchors in it.
            page.present_anchor_ids = None
            text = own.search + (headings_html(own) if config.theme.name != "material" else "")
            return html.replace(PLACEHOLDER, PLACEHOLDER + text + END_OF_SEARCH_TEXT)
        return html

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        own = [file.page for file in files if file.page and file.src_uri in self.pages]
        add_to_printed_site(config, own, self._filled)

    @event_priority(100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._filled(output, page)

    def _filled(self, output: str, page: Page) -> str:
        own = self.pages.get(page.file.src_uri)
        if own is None:
            return output
        before, _, rest = output.partition(PLACEHOLDER)
        pager = self.site.pagers.get(own.folder, "")
        after = rest.partition(END_OF_SEARCH_TEXT)[2]
        return f'{before}<div class="yd">{own.body}{pager}</div>{after}'

    def on_build_error(self, *, error: Exception) -> None:
        if isinstance(error, OSError) and is_machine_fault(error) and not self.report:
            # A copy that finds no room names its source.
            error.filename = error.filename2 or error.filename or self.site_dir
            raise PluginError(f"yamaa-docs: {in_words(error)}") from error

    def on_serve(
        self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: Any
    ) -> None:
        self.server, self.watched = server, set[Path]()
        self._watch()
        serve: Any = server.get_app()

        def serve_after_making(environment: dict[str, Any], respond: Any) -> Any:
            path = environment["PATH_INFO"].encode("latin-1").decode(errors="replace")
            self._make_on_demand(path.removeprefix(f"{server.mount_path}{SPECS}/"))
            return serve(environment, respond)

        server.set_app(serve_after_making)

    def _make_on_demand(self, path: str) -> None:
        if make := self.site.later.get(path):
            bundle = make()
            for name, content in bundle.files.items():
                write_whole(self.site_dir / SPECS / name, content)
            for problem in bundle.problems:
                self._warn(problem)

    def _watch(self) -> None:
        """Called after every build, since an edit can bring in a new parent."""
        if self.server is None:
            return
        root, options = self.settings.root, self.settings
        folders = [root / name for name in (*options.sources, options.prompts, options.solutions)]
        kept = ("signoffs", "comment-log")
        records = {book.unit.folder / name for book in self.site.books for name in kept}
        for path in (*folders, *sorted(self.site.read_files() | records)):
            if path.exists() and self.watched.isdisjoint((path, *path.parents)):
                # Watching a folder that holds the cache would rebuild for ever.
                holds_cache = root.is_relative_to(path.resolve())
                for part in (
                    [p for p in path.iterdir() if p.name[0] != "."] if holds_cache else [path]
                ):
                    self.watched.add(part)
                    self.server.watch(str(part))

    def _warn(self, problem: Problem) -> None:
        log.warning(problem.shown(self.settings.root))


def _options(given: Any, config: MkDocsConfig) -> Options:
    from yamaa_docs.shell.edit_links import edit_uri_of

    root = Path(config.config_file_path or "mkdocs.yml").resolve().parent
    names = (name for name, _ in YamaaDocsPlugin.config_scheme)
    values: Any = {n: tuple(given[n]) if isinstance(given[n], list) else given[n] for n in names}
    edit_uri = edit_uri_of(config, root)
    repo_url, directory_urls = config.repo_url or "", config.use_directory_urls
    return Options(
        root, repo_url=repo_url, edit_uri=edit_uri, directory_urls=directory_urls, **values
    )
