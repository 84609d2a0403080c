"""A study's name, and the file of settings beside its project."""

import pytest

from tests.helpers import SPEC, run, write

PROJECT = 'yamaa: "1.0"\ntype: project\nadam: {specs: [adsl.yaml]}\n'


def exported(folder, settings=None):
    home = folder / "TRIAL-7/spec/yamaa"
    write(home / "adsl.yaml", SPEC)
    write(home / "project.yaml", PROJECT)
    if settings is not None:
        write(home / "yamaa-docs.yaml", settings)
    done = run(folder, "export", "TRIAL-7", "--format", "xlsx")
    return done, [path.name for path in folder.glob("export/*.xlsx")]


@pytest.mark.parametrize(
    ("settings", "file"),
    [
        (None, "trial-7.xlsx"),
        ("", "trial-7.xlsx"),
        (b"\xef\xbb\xbfname: Demo-2\r\n", "demo-2.xlsx"),
        ("title:\nroles: Statistician\n", "trial-7.xlsx"),
        ("name: 1234\n", "1234.xlsx"),
    ],
)
def test_a_project_with_no_study_is_named_by_its_settings_or_its_folder(tmp_path, settings, file):
    done, files = exported(tmp_path, settings)
    assert (done.exit_code, files) == (0, [file])


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("Origin: inferred\n", "Origin is not a setting. Did you mean origins?"),
        ("origins: yes\n", "declared or inferred for origins"),
        ("title: [A]\n", "1: title cannot be used. Give text for title"),
        ("\nroles: {a: b}\n", "2: roles cannot be used. Give a list"),
        ("roles: [Lead, lead]\n", "roles lists Lead twice"),
        ("template: a.xlsx\n", "Give the file, sheet and columns"),
        ("template: {file: a.xlsx}\n", "template has no sheet and no columns"),
        ("template: {sheets: A}\n", "sheets is not a setting of template. Did you mean sheet?"),
        ("template: {file: a, sheet: A, columns: [name]}\n", "as in {Variable: name"),
        ("logo: logo.png\n", "1: the logo logo.png cannot be used: there is no such file"),
        ("logo: adsl.yaml\n", "not a readable PNG, JPEG, GIF or BMP"),
        ("- name\n", "must hold settings"),
    ],
)
def test_a_wrong_setting_is_an_error_that_names_the_file(tmp_path, settings, said):
    done, files = exported(tmp_path, settings)
    assert (done.exit_code, files) == (1, [])
    assert done.stderr.count("yamaa-docs.yaml:") == 1 and said in done.stderr


@pytest.mark.parametrize("place", ["TRIAL-7/yamaa-docs.yaml", "TRIAL-7/spec/yamaa/yamaa-docs.yml"])
def test_settings_that_would_not_be_read_are_an_error(tmp_path, place):
    write(tmp_path / place, "notice: Confidential\n")
    done, _ = exported(tmp_path)
    assert done.exit_code == 1 and f"{place}: these settings are not read." in done.stderr


def test_roles_may_lack_their_brackets_and_check_names_those_awaited(tmp_path):
    exported(tmp_path, "roles: Statistician, Data manager\n")
    run(
        tmp_path,
        "sign",
        "TRIAL-7",
        "--reviewer",
        "A",
        "--decision",
        "approve",
        "--role",
        "statistician",
    )
    assert "It awaits: Data manager." in run(tmp_path, "check", "TRIAL-7", "--approved").stderr
