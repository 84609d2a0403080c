import io
import os
import socket
import subprocess
import sys
import time
import urllib.request

import openpyxl
import pytest

from tests.helpers import SPEC, edit, make_benchmark, run_process, tree, write

FOUR_LINES = "site_name: Example\ntheme: material\nplugins:\n  - yamaa-docs\n"


@pytest.fixture
def site(tmp_path):
    make_benchmark(tmp_path / "benchmarks/x")
    write(tmp_path / "docs/index.md", "# Home\n")
    write(tmp_path / "mkdocs.yml", FOUR_LINES)
    return tmp_path


def build(site, *flags):
    return run_process(site, "build", "--strict", *flags, module="mkdocs")


@pytest.mark.parametrize(
    "more",
    [
        "",
        "nav: [index.md]\n",
        "nav: [index.md, {Ours: specs/index.md}, {One: specs/x/index.md}]\n",
        "theme: mkdocs\n",
    ],
)
def test_it_joins_an_existing_site(site, more):
    write(site / "mkdocs.yml", FOUR_LINES + "validation: {anchors: warn}\n" + more)
    write(
        site / "docs/index.md",
        "# Home\n\n[One](specs/x/index.md#var-AGE), [its workbook](specs/x/x.xlsx)\n",
    )
    result = build(site)
    assert result.returncode == 0, result.stderr
    assert "Elderly Flag" in (site / "site/specs/x/index.html").read_text("utf-8")
    assert "Mapping" in openpyxl.load_workbook(site / "site/specs/x/x.xlsx").sheetnames
    assert 'href="specs/"' in (site / "site/index.html").read_text("utf-8")
    assert list(tree(site / "docs")) == ["index.md"]


def test_sources_and_the_cache_lie_beside_mkdocs_yml(site, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    assert build(elsewhere, "-f", site / "mkdocs.yml").returncode == 0
    assert (site / ".cache/yamaa-docs/.gitignore").read_text() == "*\n"
    assert not list(elsewhere.iterdir())


def test_a_refused_spec_fails_only_a_strict_build(site):
    edit(site / "benchmarks/x/spec.yaml", "AGE >= 65", "AGE >>")
    assert run_process(site, "build", module="mkdocs").returncode == 0
    result = build(site)
    assert result.returncode == 1
    assert "benchmarks/x/spec.yaml:22: " in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("{source: [benchmarks]}", "source is not an option. Did you mean sources?"),
        ("{sources: benchmarks}", "Expected a list"),
        ("{approvals: 0}", "approvals must be at least 1"),
        ("{sources: [nowhere]}", "nowhere: there is no such file or folder"),
        ("{sources: []}", "sources is empty"),
    ],
)
def test_a_wrong_option_gets_a_clear_message(site, options, message):
    write(site / "mkdocs.yml", FOUR_LINES.replace("yamaa-docs", f"yamaa-docs: {options}"))
    result = build(site)
    assert result.returncode == 1
    assert message in result.stderr + result.stdout
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("name", ["specs/x.md", "specs/x/index.md", "specs/README.md"])
def test_a_hand_written_page_is_never_replaced(site, name):
    write(site / "docs" / name, "# Mine\n")
    result = build(site)
    assert result.returncode == 1
    assert f"{name} in the docs folder has the same URL" in result.stderr


def fetched_once(url, is_ready):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                url, timeout=60
            ) as response:
                if is_ready(content := response.read()):
                    return content
        except OSError:
            pass
        time.sleep(0.1)
    pytest.fail(f"{url} never showed what was expected")


def test_serve_follows_a_parent_outside_the_sources_and_makes_study_workbooks(site):
    parent = write(site / "templates/base.yaml", SPEC)
    write(site / "study/adsl.yaml", 'yamaa: "1.0"\ntype: spec\nparent: ../templates/base.yaml\n')
    write(site / "study/project.yaml", 'yamaa: "1.0"\ntype: project\nadam: {specs: [adsl.yaml]}\n')
    write(site / "mkdocs.yml", FOUR_LINES.replace("yamaa-docs", "yamaa-docs: {sources: [study]}"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-q", "-a", address]
    server = subprocess.Popen(command, cwd=site, env=os.environ | {"NO_MKDOCS_2_WARNING": "1"})
    try:
        fetched_once(f"http://{address}/specs/study/adsl/", lambda page: b"Elderly Flag" in page)
        edit(parent, "Elderly Flag", "Old Flag")
        fetched_once(f"http://{address}/specs/study/adsl/", lambda page: b"Old Flag" in page)
        book = openpyxl.load_workbook(
            io.BytesIO(fetched_once(f"http://{address}/specs/study/study.xlsx", bool))
        )
        assert any("Old Flag" in row for row in book["ADSL"].values)
    finally:
        server.terminate()
        server.wait()


def test_each_language_of_a_translated_site_has_the_pages(site):
    pytest.importorskip("mkdocs_static_i18n")
    languages = "[{locale: en, name: English, default: true}, {locale: fr, name: French}]"
    write(site / "mkdocs.yml", f"{FOUR_LINES}  - search\n  - i18n: {{languages: {languages}}}\n")
    write(site / "docs/index.md", "# Home\n\n[One](specs/x/index.md)\n")
    result = build(site)
    assert result.returncode == 0, result.stderr
    for language, folder in (("en", site / "site"), ("fr", site / "site/fr")):
        page = (folder / "specs/x/index.html").read_text("utf-8")
        assert "Elderly Flag" in page
        assert f'<html lang="{language}"' in page
        assert page.count("yamaa-docs.js") == 1
        assert (folder / "specs/x/x.xlsx").exists()
        assert 'href="specs/x/"' in (folder / "index.html").read_text("utf-8")


def test_a_printed_site_has_the_tables(site):
    pytest.importorskip("mkdocs_print_site_plugin")
    write(site / "mkdocs.yml", f"{FOUR_LINES}  - print-site\n")
    result = build(site)
    assert result.returncode == 0, result.stderr
    printed = (site / "site/print_page/index.html").read_text("utf-8")
    assert printed.count('id="specs-x-var-OLDFL"') == 1
    assert "Elderly Flag" in printed
