"""What the model is sent of an attachment. The fixed wording around it is not in the log."""

from typing import Any, NamedTuple

from msgspec import Raw

from ingest.agents import claude_code_records as log
from ingest.jsonl import peek, size_of

# These are shown to the person alone.
UNSENT_KINDS = {
    *("already_read_file", "command_permissions", "edited_image_file", "structured_output"),
    *("hook_cancelled", "hook_error_during_execution", "hook_non_blocking_error"),
    *("hook_permission_decision", "hook_system_message"),
}
HOOKS_WITH_SENT_OUTPUT = {"SessionStart", "UserPromptSubmit"}
# Bookkeeping, and second copies of the text.
UNSENT_FIELDS = {
    *("type", "toolUseID", "hookEvent", "hookName", "command", "stdout", "stderr", "timestamp"),
    *("names", "addedNames", "addedTypes", "displayPath", "rawContent", "commandMode", "origin"),
    "base64",
}


class Sent(NamedTuple):
    kind: str | None
    size_bytes: int
    images: list[str]


def sent_part(attachment: Raw) -> Sent:
    header = peek(attachment, log.Attachment)
    is_quiet_hook = (
        header.type == "hook_success" and header.hook_event not in HOOKS_WITH_SENT_OUTPUT
    )
    if header.type in UNSENT_KINDS or is_quiet_hook:
        return Sent(header.type, 0, [])
    size, images = 0, []
    values: list[Any] = [peek(attachment, dict[str, Any])]
    while values:
        value = values.pop()
        if isinstance(value, str):
            size += size_of(value)
        elif isinstance(value, list):
            values += value
        elif isinstance(value, dict) and value.get("type") != "base64":
            if value.get("type") == "image" and (image := _image_in(value)) is not None:
                images.append(image)
            else:
                values += [item for name, item in value.items() if name not in UNSENT_FIELDS]
    return Sent(header.type, size, images)


def _image_in(fields: dict[str, Any]) -> str | None:
    match fields:
        case {"source": {"data": str(data)}} | {"file": {"base64": str(data)}}:
            return data
    return None
