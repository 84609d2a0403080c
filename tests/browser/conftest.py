"""A real browser, and sites that are built once and served on this machine."""

import functools
import json
import re
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import (
    BENCHMARKS,
    ROOT,
    STUDY,
    copy,
    edit,
    make_benchmark,
    run,
    run_process,
    write,
)

EXAMPLES = (
    "adam-adpc-blq",
    "adam-advs-demographics",
    "negative-two-death-records",
    "schema-producer-and-consumer",
    "sdtm-dm-collapse",
)
SOLUTION = 'import csv  # rows\n\ndef flag(age):\n    return "Y" if int(age) >= 65 else None\n'
# This list takes the place of Playwright's own.
DISABLED = (
    # Each new window would start processes for these, at more cost than most tests have.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    # These would get in Playwright's way.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,"
    # These would use the network.
    "AimEnabled,HttpsUpgrades,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,"
    "PreconnectToSearch,Translate"
)
QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-quic"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    f"--disable-features={DISABLED}",
]
# With a pattern, rather than a function, the other requests do not pass through Python.
EXTERNAL = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")
PATIENCE_MS = 30_000


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        if "/uncached/" in self.path:
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


class Sites:
    """Builds from one copy of the examples. Each site is served under its name, a sub-path."""

    def __init__(self, folder, address):
        self.folder, self.address = folder, address
        self.sources = folder / "sources"
        for name in EXAMPLES:
            copy(BENCHMARKS / name, self.sources / "benchmarks" / name)
        for source in (STUDY.parent, ROOT / "prompts", ROOT / "solutions"):
            copy(source, self.sources / source.name)
        wrong = make_benchmark(self.sources / "benchmarks" / "mismatch")
        edit(wrong / "expected/adsl.csv", "S-2,40", "S-2,41")
        edit(wrong / "benchmark.yaml", "draft", "finalized\nreview: {concerns: [Age 65 counts.]}")
        write(self.sources / "prompts/mismatch/full.md", "Flag `AGE`.\n")
        write(self.sources / "solutions/mismatch/result.py", SOLUTION)

    def build(self, name, *words):
        done = run(self.sources, "build", *words, "--out", self.folder / name)
        assert (self.folder / name / "specs/index.html").is_file(), done.stderr
        return f"{self.address}/{name}/specs/"

    def mkdocs(self, name, features=(), sources=("benchmarks", "studies"), **settings):
        (self.sources / "docs").mkdir(exist_ok=True)
        (self.sources / "docs/index.md").write_text("# Home\n")
        configuration = {
            "site_name": name,
            "site_url": f"{self.address}/{name}/",
            "theme": {"name": "material", "font": False, "features": list(features)},
            "plugins": ["search", {"yamaa-docs": {"sources": sources}}],
        }
        file = self.sources / f"{name}.yml"
        file.write_text(json.dumps(configuration | settings))
        done = run_process(
            self.sources, "build", "-f", file, "-d", self.folder / name, module="mkdocs"
        )
        assert done.returncode == 0, done.stderr
        return f"{self.address}/{name}/specs/"


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("browser tests need chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="package")
def sites(browser, tmp_path_factory):
    """Nothing is built unless there is a browser to look at it."""
    folder = tmp_path_factory.mktemp("sites")
    handler = functools.partial(Handler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Sites(folder, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


@pytest.fixture(scope="package")
def site(sites):
    """The address of the index of a site whose repository is on GitHub."""
    repository = ("--repo-url", "https://github.com/example/specs", "--edit-uri", "edit/main")
    return sites.build("main", "benchmarks", "studies", *repository)


@pytest.fixture
def new_page(browser):
    """Opens pages that fail the test on a console error, or a request that it does not answer."""
    contexts, faults = [], []

    def refuse(route):
        faults.append(f"external request: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":
            faults.append(f"{message.text} at {message.location['url']}")

    def make(**settings):
        context = browser.new_context(**{"viewport": {"width": 1400, "height": 900}} | settings)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.route(EXTERNAL, refuse)
        context.on("console", note)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
