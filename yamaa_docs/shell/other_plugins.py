"""Plugins that take every page for a file in the docs folder, or for an entry of the navigation."""

from collections.abc import Callable
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel
from mkdocs.structure.pages import Page


def translator(config: MkDocsConfig) -> Any:
    """mkdocs-static-i18n, which builds the site once for each language, from files on disk."""
    return config.plugins.get("i18n")


def place_in_language(file: File, i18n: Any) -> None:
    """Give a generated file the place and the marks that the translator gives to the others."""

    def prefix(language: str) -> str:
        return "" if language == i18n.default_language else f"{language}/"

    plain, current = file.dest_uri, i18n.current_language
    file.dest_uri = prefix(current) + plain
    alternates = {
        language: File(
            file.src_uri,
            None,
            file.dest_dir,
            file.use_directory_urls,
            dest_uri=prefix(language) + plain,
        )
        for language in i18n.build_languages
    }
    for language, one in (*alternates.items(), (current, file)):
        vars(one).update(
            alternates=alternates,
            locale=i18n.default_language,
            locale_alternate_of=language,
            localization=None,
            norm_src_uri=file.src_uri,
        )


def add_to_printed_site(
    config: MkDocsConfig, pages: list[Page], filled: Callable[[str, Page], str]
) -> None:
    """mkdocs-print-site-plugin joins only the navigation's pages, before they are filled."""
    renderer = getattr(config.plugins.get("print-site"), "renderer", None)
    if renderer is None:
        return
    from mkdocs_print_site_plugin.urls import get_page_key

    for page in pages:
        # It puts the page's name before every link's anchor, but before no row's ID.
        named = f'<tr id="{get_page_key(page.url)}-'
        vars(page)["html"] = filled(page.content or "", page).replace('<tr id="', named)
    unlisted = (page for page in pages if page.file.inclusion is InclusionLevel.NOT_IN_NAV)
    renderer.items = [*renderer.items, *unlisted]
