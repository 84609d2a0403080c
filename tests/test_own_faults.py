"""A bug of ours stops one dataset or benchmark, and nothing else."""

import errno

import pytest

from tests.helpers import ROOT, SPEC, commit, edit, make_benchmark, run, run_process, tree, write
from yamaa_docs.prose.voice import Prose
from yamaa_docs.site import dataset_page
from yamaa_docs.spec import load
from yamaa_docs.spec.analysis.reads import Reads

SAID = "this is a fault in yamaa-docs, not in the spec: KeyError at yamaa_docs/"
SECRET = "S-1 is 70"
# A function of each stage, and how it knows its dataset.
STAGES = {
    "loading": (load, "_with_project", lambda spec, *_: spec["domain"]),
    "analysis": (Reads, "__init__", lambda _, dataset: dataset.domain),
    "wording": (Prose, "_rule", lambda prose, *_: prose.dataset.domain),
    "drawing": (dataset_page, "definition_view", lambda document, *_: document.domain),
}


@pytest.fixture
def work(tmp_path):
    write(
        tmp_path / "trial/project.yaml",
        'yamaa: "1.0"\ntype: project\nadam: {specs: [adsl.yaml, adxx.yaml]}\n',
    )
    write(tmp_path / "trial/adsl.yaml", SPEC)
    write(tmp_path / "trial/adxx.yaml", SPEC.replace("ADSL", "ADXX").replace("adsl", "adxx"))
    make_benchmark(tmp_path / "sound")
    edit(make_benchmark(tmp_path / "other") / "spec.yaml", "ADSL", "ADXX")
    return tmp_path


def spoil(monkeypatch, stage, error=None):
    holder, name, domain_of = STAGES[stage]
    sound = getattr(holder, name)

    def spoilt(*given, **named):
        if domain_of(*given) == "ADXX":
            raise error or KeyError(SECRET)
        return sound(*given, **named)

    monkeypatch.setattr(holder, name, spoilt)


def assert_told(done):
    assert done.exit_code == 1
    errors = sorted(line for line in done.stderr.splitlines() if line.startswith("error"))
    places = [line.split(": ")[1].removesuffix("/spec.yaml") for line in errors]
    assert places == ["other", "trial/adxx.yaml"]
    assert all(SAID in line for line in errors)
    assert SECRET not in done.output and str(ROOT) not in done.output


@pytest.mark.parametrize("stage", STAGES)
def test_the_rest_of_the_site_is_built_and_the_fault_is_not_cached(work, monkeypatch, stage):
    with monkeypatch.context() as patch:
        spoil(patch, stage)
        assert_told(run(work, "build", ".", "--jobs", 1))
    site = tree(work / "site/specs")
    assert [name for name in site if name.endswith(".xlsx")] == [
        "sound/sound.xlsx",
        "trial/adsl/adsl.xlsx",
    ]
    assert all(
        SAID.encode() in site[f"{page}/index.html"] for page in ("other", "trial", "trial/adxx")
    )
    for content in site.values():
        assert not any(
            word.encode() in content for word in (SECRET, str(ROOT), "refuses this spec")
        )
    assert run(work, "build", "trial", "other", "--jobs", 1).exit_code == 0
    assert (work / "site/specs/trial/trial.xlsx").exists()


@pytest.mark.parametrize("stage", ["loading", "analysis", "wording"])
def test_every_command_goes_on_without_the_dataset(work, monkeypatch, stage):
    commit(work, "Start")
    for spec in ("trial/adsl.yaml", "trial/adxx.yaml", "other/spec.yaml"):
        edit(work / spec, "65", "75")
    spoil(monkeypatch, stage)
    for words, said in [
        (["check"], "ADSL (trial/adsl.yaml): Not reviewed"),
        (["export", "--format", "json"], '"path": "trial/adsl.yaml"'),
        (["diff", "--from", "HEAD"], "## ADSL changed"),
        *((["export", "--format", form, "--out", form], "") for form in ("xlsx", "p21", "md")),
    ]:
        assert_told(done := run(work, *words, ".", "--jobs", 1))
        assert said in done.stdout
    assert [path.name for path in sorted(work.rglob("*.xlsx"))] == [
        "sound.xlsx",
        "sound-adam-p21.xlsx",
        "sound.xlsx",
    ]


def test_the_plugin_warns_and_so_fails_a_strict_build(work):
    (work / "docs").mkdir()
    write(
        work / "hook.py",
        "from yamaa_docs.prose.voice import Prose\nProse._rule = {}.__getitem__\n",
    )
    write(
        work / "mkdocs.yml",
        "site_name: S\nhooks: [hook.py]\nplugins: [yamaa-docs: {sources: [other]}]\n",
    )
    done = run_process(work, "build", "--strict", module="mkdocs")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert f"WARNING -  yamaa-docs: other: {SAID}" in done.stderr


@pytest.mark.parametrize(
    ("error", "said"),
    [(OSError(errno.EIO, "Disk fault"), "Disk fault"), (KeyboardInterrupt(), "Aborted")],
)
def test_the_machine_and_the_user_still_stop_everything(work, monkeypatch, error, said):
    spoil(monkeypatch, "wording", error)
    done = run(work, "check", ".", "--jobs", 1)
    assert (done.exit_code, done.stdout) == (1, "") and said in done.stderr
