"""How the tests share two cores, and what they do once rather than in each test."""

import functools
import gc
import os

import jinja2
import pytest
from mkdocs.theme import Theme
from xdist.scheduler import LoadFileScheduling

from tests.helpers import ROOT
from yamaa_docs.support.workers import collecting_rarely

# The processes that tests start run this checkout, as the tests do, whatever is installed.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
# Otherwise each of them may compile every module that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Scheduling(LoadFileScheduling):
    """A file's tests stay on one worker, and so do all that share the browser and its sites."""

    def _split_scope(self, nodeid):
        return "browser" if nodeid.startswith("tests/browser/") else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return Scheduling(config, log)


@pytest.fixture(scope="session", autouse=True)
def one_core():
    """Other tests have the other cores. A test of workers sets `jobs`, or starts a process."""
    gc.freeze()
    with pytest.MonkeyPatch.context() as patch, collecting_rarely():
        patch.setattr("yamaa_docs.support.workers._cores", lambda: 1)
        yield


@pytest.fixture(scope="session", autouse=True)
def compiled_theme(tmp_path_factory):
    """Compiling the theme's templates and listing its icons is half of a small site's build."""
    compiled = jinja2.FileSystemBytecodeCache(str(tmp_path_factory.mktemp("theme")))
    listed = functools.cache(lambda folder: jinja2.FileSystemLoader(folder).list_templates())
    fresh = Theme.get_env

    def get_env(theme):
        environment = fresh(theme)
        environment.bytecode_cache = compiled
        environment.loader.list_templates = lambda: sorted(set().union(*map(listed, theme.dirs)))
        return environment

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Theme, "get_env", get_env)
        yield
