"""The engine's refusals, with the cause and remedy that its own messages lack."""

import codecs
import os
from pathlib import Path

from yamaa_docs.spec.engine import Issue
from yamaa_docs.spec.references import from_disk, references_in
from yamaa_docs.spec.yamlfile import texts_in
from yamaa_docs.support.files import is_lfs_pointer, read_bytes
from yamaa_docs.support.problems import InputError, Problem

PULL_FROM_LFS = "is only a Git LFS pointer. Install Git LFS, and run git lfs pull."

_BY_CONDITION = {
    "unsupported_language_version": (
        'Rewrite the file in language 1.0, which begins with yamaa: "1.0" and type: spec.'
    ),
    "source_byte_order_mark": (
        "Save the file without a byte-order mark, or set byte_order_mark: true on the input."
    ),
    "source_record_width": "Remove empty lines, and separate every field with a comma.",
    "invalid_text": "Save the file as UTF-8.",
    "resource_path_symlink": "Replace the link by the file itself.",
}
_BY_YAML_FAULT = {
    "tab": "Indent with spaces, not tabs.",
    "anchor": "Write the value out in each place, or share it through parent or include.",
    "alias": "Write the value out in each place, or share it through parent or include.",
    "merge": "Share fields through parent or include, not through <<.",
}


def problem_of(issue: Issue) -> Problem:
    message = issue.message.rstrip(".")
    if issue.spec_paths and issue.spec_paths[0] not in f"${message}":
        message += f", at {issue.spec_paths[0]}"
    text = f"{message} [{issue.condition}]. {_remedy(issue)}".rstrip()
    return Problem(issue.file, issue.line, text)


def _remedy(issue: Issue) -> str:
    file = Path(issue.file)
    named = texts_in(issue.context.get("path"))
    if any(path.endswith(".dict") for path in issue.spec_paths):
        named += references_in(from_disk(file) or b"").dictionaries
    for path in (file, *(file.parent / name for name in named)):
        if os.path.isfile(path) and is_lfs_pointer(path):
            return f"{path.name} {PULL_FROM_LFS}"
    if issue.condition == "non_ascii_source":
        return _ascii_remedy(Path(issue.context.get("path", issue.file)))
    if issue.context.get("code") == "resource_path":
        return "Make every path relative, or on Windows begin an absolute one with its drive."
    if issue.condition == "engine_rejected":
        limit = ", ".join(f"{k} {v}" for k, v in issue.context.items() if isinstance(v, int))
        return (
            f"It is too large or too deeply nested{limit and f' ({limit})'}. Split or simplify it."
        )
    if issue.condition == "invalid_yaml":
        return next((text for word, text in _BY_YAML_FAULT.items() if word in issue.message), "")
    if issue.context.get("expected") == "language_version":
        return 'Put the version in quotes: yamaa: "1.0".'
    if issue.context.get("expected") == "root_class" and issue.context.get("actual") == "null":
        return "The file is empty. Write the spec, or remove the file."
    if issue.context.get("expected") == "root_class":
        return "This file, or one that it names under parent, include or schema, is not a spec."
    if "needs a project file" in issue.message:
        return "List every spec that uses it in the project file, or exclude the one that is not."
    return _BY_CONDITION.get(issue.condition, "")


def _ascii_remedy(path: Path) -> str:
    try:
        content = read_bytes(path)
    except InputError:
        return ""
    if content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "The file begins with a byte-order mark. Save it as UTF-8 without one."
    character = next((c for c in content.decode(errors="replace") if not c.isascii()), "\ufffd")
    if character == "\ufffd":
        return 'Remove the character, or write it as an escape such as "\\u00E9" in double quotes.'
    point = ord(character)
    escape = f"\\u{point:04X}" if point <= 0xFFFF else f"\\U{point:08X}"
    return f'Write {character} as "{escape}" inside double quotes, or remove it from a comment.'
