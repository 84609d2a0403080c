"""The same words on the same row from a second person: their own, or a copy that was passed on.

No workbook says which. Where coincidence is possible, the log names both senders, which is true
either way.
"""

from collections.abc import Iterable, Iterator, Mapping

from yamaa_docs.review.log import Act, Message

# Two people may each answer "Yes" or "Agreed" to several rows, but hardly with this much.
_TELLING_TEXTS, _TELLING_WORDS = 2, 8


def echoes_in(
    sent: list[Message], earlier: Iterable[list[Message]], firsts: Mapping[Act, Message]
) -> list[Message]:
    """Those of one person's recording that repeat another's words, and were not just passed on.

    `firsts` has the message that the log took for each act.
    """
    repeated = {m.act: m for m in sent if firsts.get(m.act, m).person != m.person}
    if not any(message.text for message in repeated.values()):
        return []
    rows_written_on = {message.origin for message in sent if message.act not in repeated}
    held = {message.act for message in sent}
    theirs = (one for one in earlier if one[0].person != sent[0].person)
    passed_on = {act for one in theirs for act in _passed_on(one, held, rows_written_on)}
    return [m for act, m in repeated.items() if m.text and act not in passed_on]


def _passed_on(recording: list[Message], held: set[Act], rows: set[str]) -> Iterator[Act]:
    """A copy holds all that its last holder wrote, and often an answer beside some of it."""
    said = [message for message in recording if message.text]
    if all(message.act in held for message in said):
        texts = {message.text for message in said}
        words = sum(len(text.split()) for text in texts)
        is_telling = len(texts) >= _TELLING_TEXTS and words >= _TELLING_WORDS
        if is_telling or any(message.origin in rows for message in said):
            yield from (message.act for message in said)
