"""The YAML comment above a variable is shown beside its rule, and is no part of the spec."""

import pytest

from tests.helpers import SPEC, run, write
from yamaa_docs.site.author_notes import note_above


@pytest.mark.parametrize(
    ("above", "note"),
    [
        ("  # As in the SAP,\n  #   section 5.", "As in the SAP, section 5."),
        ("  # About the last one.\n", ""),
        ("  # ---- Flags ----\n  # Elderly.", "Elderly."),
        ("  # - name: OLD\n  #   type: str", ""),
        ("    type: str  # Of the last one.", ""),
    ],
)
def test_which_comments_are_a_note(above, note):
    lines = f"{above}\n  - name: X".split("\n")
    assert note_above(lines, len(lines)) == note


def test_a_note_is_text_on_the_page_and_in_no_sheet(tmp_path):
    noted = SPEC.replace("  - name: OLDFL", "  # Per <b>SAP</b> 5.1.\n  - name: OLDFL")
    write(tmp_path / "adsl.yaml", noted.replace("\n", "\r\n").encode())
    assert run(tmp_path, "build", "adsl.yaml", "--out", "site").exit_code == 0
    page = (tmp_path / "site/specs/adsl/index.html").read_text("utf-8")
    assert "Author's note: Per &lt;b&gt;SAP&lt;/b&gt; 5.1.</small>" in page
    assert "SAP" not in run(tmp_path, "export", "adsl.yaml", "--format", "json").stdout
