"""Files that earlier releases wrote keep opening, and altered ones give a message.

Never refresh `tests/data/stored` or these digests: a change here withdraws users' approvals.
"""

import json
import random
import shutil

import pytest

from tests.helpers import ROOT, copy, edit, items, run, sheets
from tests.history.cases import records
from yamaa_docs.review.records import read_record
from yamaa_docs.review.review_file import read_review
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.load import Entry, load
from yamaa_docs.support.cache import Cache
from yamaa_docs.support.problems import InputError

STORED = ROOT / "tests/data/stored"
ODD_VALUES = [
    None,
    True,
    -1,
    1e300,
    "",
    "\ud800",
    "x" * 300,
    [],
    [[]],
    {},
    {"a": None},
    "0001-01-01T00:00+23:00",
]


@pytest.mark.parametrize(
    ("spec", "digest"),
    [
        ("adsl.yaml", "ba614dfd499426fb132fd926d89e71b26ed220018fea6e91f5b6e3188a24abdd"),
        ("analysis/advs.yaml", "85404de710baa57ee304c70a9103053aade803e4e7396616648978e6f2010a25"),
    ],
)
def test_digests_are_frozen(spec, digest):
    entry = Entry(STORED / "study" / spec, STORED / "study/project.yaml")
    assert load(entry, Cache()).dataset.digest == digest


def test_stored_records_still_approve_and_show_what_has_changed(tmp_path):
    stored = copy(STORED, tmp_path / "stored")
    done = run(stored, "check", ".", "--approved")
    assert (done.exit_code, done.stderr) == (0, "")
    assert "benchmark review: Approved" in done.stdout
    edit(stored / "study/analysis/advs.yaml", "label: Half", "label: Part")
    assert items(sheets(stored, "study", "ADVS"))["Changed since sign-off"] == (
        'Since Reviewer Two approved it on 2026-03-05:\n• HALF, label: "Half" → "Part"'
    )


def test_stored_reviews_still_give_the_stored_decisions(tmp_path):
    stored = copy(STORED, tmp_path / "stored")
    for folder in list(stored.rglob("signoffs")):
        shutil.rmtree(folder)
    for path, review in [("elderly", "review.json"), ("study", "discussion.txt")]:
        assert run(stored, "sign", path, "--from", review).exit_code == 0
    for made, kept in zip(records(stored), records(STORED), strict=True):
        assert {name: made[name] for name in kept} == kept | {"format": 2}


def altered(node, chance):
    """A copy with one value, at any depth, replaced or removed."""
    if not (isinstance(node, dict | list) and node) or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    node = node.copy()
    key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if chance.random() < 0.15:
        del node[key]
    else:
        node[key] = altered(node[key], chance)
    return node


@pytest.mark.parametrize(
    ("pattern", "read"),
    [
        ("review.json", read_review),
        ("elderly/signoffs/*", read_record),
        ("../format-2/trial/signoffs/ADVS*", read_record),
    ],
    ids=["review", "record", "record with producers"],
)
def test_an_altered_file_is_read_or_refused_with_a_message(tmp_path, pattern, read):
    chance, path, refused = random.Random(5), tmp_path / "file.json", 0
    originals = [file.read_bytes() for file in sorted(STORED.glob(pattern))]
    for _ in range(600):
        content = chance.choice(originals)
        cut = chance.randrange(len(content))
        fields = altered(json.loads(content), chance)
        spliced = content[:cut] + chance.randbytes(2) + content[cut + 1 :]
        path.write_bytes(
            chance.choice([content[:cut], spliced, *[json.dumps(fields).encode()] * 3])
        )
        try:
            assert read(path).reviewer
        except InputError as error:
            assert error.problem.file == str(path)
            refused += 1
    assert 300 < refused < 600


def test_a_record_that_holds_a_malformed_spec_never_stops_a_command(tmp_path):
    stored, chance = copy(STORED, tmp_path / "stored"), random.Random(5)
    (path,) = stored.glob("study/analysis/signoffs/*")
    original = json.loads(path.read_bytes())
    for number in range(80):
        signed = altered(original["signed"], chance)
        fields = {"signed": signed, "digest": digest_of(signed), "reviewer": f"Reviewer {number}"}
        path.with_name(f"{number}.json").write_text(json.dumps(original | fields))
    path.unlink()
    about = items(sheets(stored, "study/analysis/advs.yaml"))
    assert about["Changed since sign-off"].count("approved it on") > 10
