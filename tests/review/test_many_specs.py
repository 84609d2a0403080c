"""Specs that share a folder, each with sign-offs and comments of its own."""

import cProfile
import pstats

import pytest

from tests.helpers import git
from tests.timing.growing import commented, one_folder, one_study, signed
from yamaa_docs.book.editions import with_editions
from yamaa_docs.book.gathering import gather
from yamaa_docs.options import Options


def read(root):
    return with_editions(gather(Options(root, ("specs",)))[0])


def calls_to_read(root):
    git(root, "tag", "v1")
    read(root)
    with cProfile.Profile() as profile:
        books = read(root)
    for document in (document for book in books for document in book.documents):
        assert [c.record.name for c in document.evidence.claims] == [document.domain] * 10
        assert [thread.topic.dataset for thread in document.threads] == [document.domain] * 10
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("make", [one_folder, one_study])
def test_four_times_the_specs_take_four_times_the_calls(tmp_path, make):
    few, many = (calls_to_read(commented(signed(make(tmp_path / str(n), n)))) for n in (3, 12))
    assert many < 4.4 * few


def test_a_record_is_among_its_own_datasets_papers_until_it_is_renamed(tmp_path):
    def papers():
        return [held.papers for held in read(tmp_path)[0].edition.now]

    signed(one_study(tmp_path, 2))
    first, second, *_ = sorted(tmp_path.glob("specs/study/signoffs/AD000-*"))
    before = papers()
    first.unlink()
    assert papers()[0] != before[0] and papers()[1] == before[1]
    second.rename(second.with_name("approval.json"))
    assert papers()[1] != before[1]
