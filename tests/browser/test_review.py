"""The review form, from the first answer to the recorded sign-off."""

import json
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.steps import tab
from tests.helpers import SPEC, copy, edit, items, run, sheets, write
from tests.roundtrip.delivery import make_study

BLQ = "adam-adpc-blq"


def answer(page, *answers):
    for question, given in zip(page.locator("[data-question]").all(), answers, strict=False):
        question.get_by_label(given, exact=True).check()


def add_comment(page, variable, text):
    page.get_by_role("button", name="Add a comment").click()
    page.locator(".yd-comment select").last.select_option(variable)
    page.locator(".yd-comment textarea").last.fill(text)


def save(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def submit(page):
    """The address that Submit opens, which is answered here and never reaches GitHub."""
    page.context.route(
        "https://github.com/**", lambda route: route.fulfill(content_type="text/html", body="")
    )
    with page.context.expect_event("request", lambda r: "github.com" in r.url) as request:
        page.get_by_role("button", name="Submit on GitHub").click()
    address = urlsplit(request.value.url)
    return address.path, {name: values[0] for name, values in parse_qs(address.query).items()}


def sign(sites, tmp_path, path, file):
    """Record a review in a copy of the sources, and give that copy."""
    folder = copy(sites.sources, tmp_path / "copy")
    result = run(folder, "sign", path, "--from", file)
    assert result.exit_code == 0, result.output
    return folder


def test_a_saved_review_approves_the_benchmark_but_not_its_mapping_spec(
    page, site, sites, tmp_path
):
    page.goto(f"{site}{BLQ}/")
    answer(page, "Agree", "Agree", "Agree")
    add_comment(page, "ADPC.AVAL", "Half the limit is usual.")
    page.get_by_label("Your name").fill("Reviewer One")
    folder = sign(sites, tmp_path, f"benchmarks/{BLQ}", save(page, tmp_path))
    run(folder, "build", f"benchmarks/{BLQ}", "--out", sites.folder / "signed")
    page.goto(f"{sites.address}/signed/specs/{BLQ}/")
    expect(page.locator(".yd-badges").first).to_contain_text("Benchmark Approved")
    expect(page.locator(".yd-badges").first).to_contain_text("Mapping spec Not reviewed")
    expect(page.locator("#your-review")).to_contain_text("ADPC.AVAL: Half the limit is usual.")
    expect(page.get_by_role("button", name="Submit on GitHub")).to_have_count(0)


def test_an_unfinished_review_says_what_it_lacks_beside_the_field(page, site, tmp_path):
    def expect_refusal(message, field):
        page.get_by_role("button", name="Save as a file").click()
        expect(page.get_by_role("alert")).to_have_text(message)
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.locator(f"[name={field}]").first).to_be_focused()

    page.goto(f"{site}{BLQ}/")
    expect_refusal("Answer question 1.", "answer-1")
    answer(page, "Agree", "Disagree", "Agree")
    expect_refusal("Say why you disagree with question 2.", "comment-2")
    page.locator("[name=comment-2]").fill("Too few subjects.")
    page.get_by_label("Reject", exact=True).check()
    expect_refusal("Say why you reject the mapping spec.", "mapping-comment")
    page.get_by_label("No decision").check()
    expect_refusal("Give your name.", "reviewer")
    page.get_by_label("Your name").fill("Reviewer One")
    saved = json.loads(save(page, tmp_path).read_text())
    assert saved["mapping_spec"] is None
    assert [one["answer"] for one in saved["benchmark"]["answers"]] == [
        "agree",
        "disagree",
        "agree",
    ]
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".yd-feedback")).to_contain_text("Benchmark needs rework.")


def test_a_dataset_of_a_study_asks_only_about_its_mapping_spec(page, site, sites, tmp_path):
    page.goto(site + "demo-01/adsl/")
    tab(page, "Your review").click()
    expect(page.locator(".yd-choice label")).to_have_text(["Approve", "Reject", "No decision"])
    page.get_by_label("Approve", exact=True).check()
    page.get_by_label("Your name").fill("Reviewer One")
    folder = sign(sites, tmp_path, "studies/demo-01", save(page, tmp_path))
    assert items(sheets(folder, "studies/demo-01", "ADSL"))["Review status"] == "Approved"
    assert items(sheets(folder, "studies/demo-01", "ADAE"))["Review status"] == "Not reviewed"


def test_submit_prefills_a_discussion_that_can_be_recorded(page, site, sites, tmp_path):
    page.goto(f"{site}{BLQ}/")
    page.get_by_label("Reject", exact=True).check()
    page.locator("[name=mapping-comment]").fill("Use ```≥``` & not #>")
    page.get_by_label("Your name").fill("Reviewer Two")
    path, fields = submit(page)
    assert path == "/example/specs/discussions/new"
    assert (fields["category"], fields["title"]) == ("general", f"[{BLQ}] Review by Reviewer Two")
    (file := tmp_path / "discussion.md").write_text(fields["body"], "utf-8")
    found = items(sheets(sign(sites, tmp_path, f"benchmarks/{BLQ}", file), f"benchmarks/{BLQ}"))
    assert found["Review status"] == "Needs rework"
    assert "Use ```≥``` & not #>" in found["Review decisions"]


def test_a_review_too_long_for_a_link_through_the_login_is_offered_for_pasting(page, site):
    page.goto(f"{site}{BLQ}/")
    answer(page, "Agree", "Agree", "Agree")
    page.locator("[name=comment-1]").fill(comment := "one, two, " * 400 + "end")
    page.get_by_label("Your name").fill("Reviewer One")
    _, fields = submit(page)
    assert sorted(fields) == ["category", "title"]
    paste = page.get_by_label("Copy this into the Discussion")
    expect(paste).to_be_visible()
    assert comment in paste.input_value()
    page.locator("[name=comment-2]").fill("One more thing.")
    expect(paste).to_be_hidden()


def test_a_draft_survives_a_reload_and_stays_on_its_page(page, site):
    page.goto(f"{site}{BLQ}/")
    answer(page, "Disagree")
    page.locator("[name=comment-1]").fill("Unusual.")
    add_comment(page, "ADPC.DTYPE", "Why two values?")
    page.reload()
    expect(page.get_by_label("Disagree", exact=True).first).to_be_checked()
    expect(page.locator("[name=comment-1]")).to_have_value("Unusual.")
    expect(page.locator(".yd-comment select")).to_have_value("ADPC.DTYPE")
    expect(page.locator(".yd-comment textarea")).to_have_value("Why two values?")
    page.goto(site + "sdtm-dm-collapse/")
    expect(page.locator("[name=comment-1]")).to_have_value("")


def test_a_draft_keeps_its_words_but_not_its_decisions_when_the_spec_changes(page, sites, tmp_path):
    folder = copy(sites.sources / "benchmarks" / BLQ, tmp_path / BLQ)
    run(tmp_path, "build", BLQ, "--out", sites.folder / "edited")
    page.goto(f"{sites.address}/edited/specs/{BLQ}/")
    page.get_by_label("Approve", exact=True).check()
    page.locator("[name=mapping-comment]").fill("Read it all.")
    edit(folder / "spec.yaml", "Analysis Value", "Analysed Value")
    run(tmp_path, "build", BLQ, "--out", sites.folder / "edited")
    page.goto(f"{sites.address}/edited/specs/{BLQ}/index.html")
    expect(page.locator(".yd-draft")).to_contain_text("changed since your draft")
    expect(page.locator("[name=mapping-comment]")).to_have_value("Read it all.")
    expect(page.get_by_label("Approve", exact=True)).not_to_be_checked()


def test_going_back_to_a_page_that_has_changed_brings_no_decision_along(page, sites, tmp_path):
    spec = write(tmp_path / "adsl.yaml", SPEC)
    run(tmp_path, "build", spec, "--out", sites.folder / "uncached")
    page.goto(f"{sites.address}/uncached/specs/adsl/#your-review")
    page.get_by_label("Approve", exact=True).check()
    page.get_by_label("Your name").fill("Reviewer One")
    page.goto(f"{sites.address}/uncached/specs/")
    edit(spec, "65", "75")
    run(tmp_path, "build", spec, "--out", sites.folder / "uncached")
    page.go_back()
    expect(page.locator(".yd-draft")).to_contain_text("This page has changed since your draft")
    expect(page.get_by_label("Approve", exact=True)).not_to_be_checked()
    page.get_by_role("button", name="Save as a file").click()
    expect(page.get_by_role("alert")).to_have_text("Approve or reject the mapping spec.")


def test_saved_objections_are_no_part_of_a_later_approval(page, site, tmp_path):
    page.goto(site + "demo-01/adsl/#your-review")
    page.get_by_label("Reject", exact=True).check()
    add_comment(page, "ADSL.AGE", "Wrong unit.")
    page.get_by_label("Your name").fill("Reviewer One")
    save(page, tmp_path)
    later = page.context.new_page()
    later.goto(page.url)
    expect(later.locator(".yd-draft")).to_be_hidden()
    expect(later.locator(".yd-comment")).to_have_count(0)
    page.get_by_label("Approve", exact=True).check()
    expect(page.locator(".yd-comment")).to_have_count(0)
    page.get_by_role("button", name="Bring them back").click()
    expect(page.locator(".yd-comment textarea")).to_have_value("Wrong unit.")


def test_two_tabs_share_one_draft_which_is_announced_and_can_be_discarded(page, site):
    other = page.context.new_page()
    for one in (page, other):
        one.goto(f"{site}{BLQ}/")
    page.locator("[name=comment-1]").fill("From the first.")
    expect(other.locator("[name=comment-1]")).to_have_value("From the first.")
    other.locator("[name=comment-2]").fill("From the second.")
    page.reload()
    expect(page.locator("[name=comment-1]")).to_have_value("From the first.")
    expect(page.locator("[name=comment-2]")).to_have_value("From the second.")
    page.get_by_role("button", name="Discard the draft").click()
    expect(other.locator("[name=comment-1]")).to_have_value("")


def test_an_answer_can_be_withdrawn_and_the_date_is_the_reviewers(new_page, site, tmp_path):
    page = new_page(timezone_id="America/Los_Angeles")
    page.clock.set_fixed_time(datetime(2026, 3, 6, 1, 30, tzinfo=UTC))
    page.goto(f"{site}{BLQ}/")
    answer(page, "Disagree")
    answer(page, "No answer")
    page.get_by_label("Approve", exact=True).check()
    page.get_by_label("Your name").fill("Reviewer One")
    saved = json.loads(save(page, tmp_path).read_text())
    assert (saved["benchmark"], saved["decided"]) == (None, "2026-03-05T17:30:00.000-08:00")


def test_giscus_is_loaded_only_when_asked_for_and_matches_strictly(page, site, sites):
    page.goto(f"{site}{BLQ}/")
    expect(page.locator(".giscus")).to_have_count(0)
    discussed = sites.build(
        "giscus",
        f"benchmarks/{BLQ}",
        *("--repo-url", "https://github.com/example/specs"),
        *("--giscus-repo-id", "R_1", "--giscus-category-id", "C_1"),
    )
    page.route(
        "https://giscus.app/client.js",
        lambda route: route.fulfill(
            content_type="text/javascript",
            headers={"Access-Control-Allow-Origin": "*"},
            body="window.asked = { ...document.currentScript.dataset };",
        ),
    )
    page.goto(f"{discussed}{BLQ}/")
    assert page.wait_for_function("window.asked").json_value() == {
        "repo": "example/specs",
        "repoId": "R_1",
        "categoryId": "C_1",
        "mapping": "specific",
        "term": BLQ,
        "strict": "1",
        "theme": "preferred_color_scheme",
    }


def test_a_review_names_its_role_and_its_comment_returns_to_the_page(page, tmp_path):
    work = make_study(tmp_path / "work", "roles: [Statistician]\n")
    address = f"{(work / 'site/specs/t-1/adsl/index.html').as_uri()}"
    run(work, "build", "trial")
    page.goto(f"{address}#your-review")
    page.get_by_label("Approve", exact=True).check()
    add_comment(page, "ADSL.AGE", "In <b>years</b>?")
    page.get_by_label("Your name").fill("Reviewer One")
    page.get_by_label("Your role").select_option("Statistician")
    assert run(work, "sign", "trial", "--from", save(page, tmp_path)).exit_code == 0
    assert items(sheets(work, "trial", "ADSL"))["Review status"] == "Approved"
    run(work, "build", "trial")
    page.goto(f"{address}?again#var-AGE")
    expect(page.locator("#var-AGE").get_by_text("In <b>years</b>?")).to_be_visible()
