"""Claude Code transcripts, subagent files included.

A response is written as one line per content block, each repeating its usage. Subagents carry
their parent's sessionId, and some versions nest a subagent's lines in the parent's `progress` ones.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

import msgspec
from msgspec.structs import replace

from ingest import images
from ingest.agents import claude_code_records as log
from ingest.agents import permissions
from ingest.agents.claude_code_attachments import sent_part
from ingest.agents.claude_code_tools import SUBAGENT_TOOLS, Tools
from ingest.agents.claude_code_usage import billed_requests
from ingest.agents.parser import Parser
from ingest.jsonl import as_parts, peek, size_of
from ingest.schema import Block, Event, Row, Session

CONVERSATION_TYPES = {"user", "assistant", "system", "attachment"}
QUIET_TYPES = {
    *("agent-name", "ai-title", "atis-latch", "bridge-session", "custom-title", "last-prompt"),
    *("file-history-delta", "file-history-snapshot", "mode", "permission-mode", "progress"),
    *("queue-operation", "summary", "worktree-state"),
}
MODEL_BEFORE_4_7 = re.compile(r"claude-(3|[a-z]+-4(?!-[7-9]))")
INJECTED_TEXT = ("<local-command-", "<task-notification", "<bash-std", "<system-reminder")
# Old versions give several of these one parent, which is no rewind.
LOCAL_COMMANDS = ("<command-", "<bash-input")
# Before toolDenialKind, a denial shows only in the words of the tool's result.
DENIALS = {
    "user-rejected": re.compile(r"The user doesn't want to (proceed|take this action)"),
    "automode-blocked": re.compile(r"Permission .{0,80} auto mode classifier"),
    "permission-rule": re.compile(r"Permission to use .*? has been denied", re.DOTALL),
}


class ClaudeCode(Parser):
    agent = "claude-code"
    decoder: ClassVar[msgspec.json.Decoder[Any]] = msgspec.json.Decoder(log.Record, strict=False)

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.file_name = self.top_session_id = self.session_id
        self.started_at: datetime | None = None
        self.permission_mode: str | None = None
        self.last_usage: object = None
        self.sessions: set[str] = set()
        self.unknown_types: set[str] = set()
        self.open_calls: dict[str | None, Block] = {}
        self.tools = Tools()
        self.model = ""

    @staticmethod
    def default_folders() -> list[Path]:
        roots = os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude,~/.config/claude"
        return [Path(root.strip()).expanduser() / "projects" for root in roots.split(",")]

    @staticmethod
    def recognises(record: dict[str, Any]) -> bool:
        return "type" in record and bool(record.keys() & {"sessionId", "leafUuid", "snapshot"})

    def rows(self, record: log.Record) -> Iterator[Row]:
        self.top_session_id = record.session_id or self.top_session_id
        self.session_id = self._session_of(record)
        self.now = record.timestamp or self.now
        self.started_at = self.started_at or self.now
        if record.permission_mode and record.permission_mode != self.permission_mode:
            self.permission_mode = record.permission_mode
            yield self._event(record, "permission_mode", name=record.permission_mode)

        if record.type in CONVERSATION_TYPES:
            yield from self._conversation(record)
        elif record.data and isinstance(record.data.message, log.Record):
            nested = replace(
                record.data.message,
                timestamp=record.data.message.timestamp or record.timestamp,
                is_sidechain=True,
                agent_id=record.data.agent_id,
                version=record.version,
                cwd=record.cwd,
                git_branch=record.git_branch,
            )
            yield from self.rows(nested)
        elif record.type == "pr-link":
            number = str(record.pr_number)
            yield self._event(record, "pull_request", name=number, detail=record.pr_repository)
        elif record.type == "cost-state":
            yield self._event(record, "reported_cost", amount=record.total_cost_usd)
        elif record.type not in QUIET_TYPES and record.type not in self.unknown_types:
            self.unknown_types.add(record.type)
            yield self._event(record, "unknown_record", name=record.type)

    def _session_of(self, record: log.Record) -> str:
        """Agent ids can be as short as seven digits, so they are unique only within a session."""
        if self.file_name.startswith("agent-") or record.is_sidechain:
            from_name = self.file_name.partition("agent-")[2]
            return f"{self.top_session_id}:{record.agent_id or from_name or 'sidechain'}"
        return self.top_session_id

    def _conversation(self, record: log.Record) -> Iterator[Row]:
        if self.session_id not in self.sessions:
            self.sessions.add(self.session_id)
            yield self._session(record)
        if isinstance(record.message, log.Message):
            if record.type == "assistant":
                yield from self._response(record, record.message)
            else:
                yield from self._input(record, record.message)
        elif record.attachment:
            sent = sent_part(record.attachment)
            block = self._block(record, "attachment", 0, sent.size_bytes)
            block.variant = sent.kind
            self._add_images(block, sent.images)
            yield block
        elif record.subtype == "compact_boundary":
            compaction = record.compact_metadata or log.Compaction()
            yield self._event(
                record,
                "compaction",
                name=compaction.trigger,
                tokens_before=compaction.pre_tokens,
                tokens_after=compaction.post_tokens,
            )

    def _session(self, record: log.Record) -> Session:
        session = Session(
            session_id=self.session_id,
            started_at=self.started_at if len(self.sessions) == 1 else self.now,
            entrypoint=record.entrypoint,
            agent_version=record.version,
            cwd=record.cwd,
            branch=record.git_branch,
        )
        if self.session_id != self.top_session_id:
            session.parent_session_id = self.top_session_id
            with suppress(OSError):
                meta = self.path.with_name(f"{self.file_name}.meta.json").read_bytes()
                session.subagent_type = peek(meta, log.SubagentMeta).agent_type
        return session

    def _response(self, record: log.Record, message: log.Message) -> Iterator[Row]:
        if message.model == "<synthetic>":  # a local notice: no request was made
            if bytes(record.error) == b'"rate_limit"':
                yield self._event(record, "rate_limit_hit")
            return
        self.model = message.model or self.model
        usage = (self.session_id, record.request_id, replace(message, content=None))
        if message.usage and (usage != self.last_usage or not message.id):
            self.last_usage = usage
            yield from billed_requests(record, message, message.usage, self.session_id)
        for position, part in enumerate(message.parts):
            block = self._block(record, "text", position, size_of(part.text))
            block.message_id = message.id
            if part.type in ("thinking", "redacted_thinking"):
                block.kind, block.size_bytes = "reasoning", size_of(part.thinking)
            elif part.type.endswith("tool_use"):
                yield from self._tool_call(record, part, block)
            elif part.type.endswith("tool_result"):
                yield from self._tool_result(record, part, block)
            yield block

    def _input(self, record: log.Record, message: log.Message) -> Iterator[Row]:
        for position, part in enumerate(message.parts):
            text = part.text or ""
            block = self._block(record, "prompt", position, size_of(text))
            self._add_media(block, part)
            if part.type == "tool_result":
                yield from self._tool_result(record, part, block)
            elif record.is_compact_summary:
                block.kind = "summary"
            elif text.startswith("[Request interrupted by user"):
                block.kind = "instruction"
                yield self._event(record, "interrupt")
            elif record.is_meta or text.startswith(INJECTED_TEXT):
                block.kind = "instruction"
            elif not text.startswith(LOCAL_COMMANDS):
                block.parent_item_id = record.parent_uuid
            yield block

    def _tool_call(self, record: log.Record, part: log.Part, block: Block) -> Iterator[Event]:
        """Fill in the call's block, and yield the events that the call implies."""
        arguments = peek(part.input, log.ToolInput)
        block.kind, block.size_bytes = "tool_call", len(part.input)
        block.tool, block.call_id = part.name, part.id
        self.open_calls[part.id] = block
        self.tools.call(block, arguments, record.cwd)
        if arguments.skips_sandbox:
            yield self._event(record, "escalation", call_id=part.id)

    def _tool_result(self, record: log.Record, part: log.Part, block: Block) -> Iterator[Event]:
        """Fill in the result's block, and yield the events that the result implies."""
        pieces = as_parts(part.content, log.Part)
        block.kind, block.call_id, block.is_error = "tool_result", part.tool_use_id, part.is_error
        block.size_bytes = 0
        for piece in pieces:
            block.size_bytes += size_of(piece.text)
            self._add_media(block, piece)
        self.tools.result(part.tool_use_id, record.tool_use_result)
        if call := self.open_calls.pop(part.tool_use_id, None):
            block.tool, block.message_id = call.tool, call.message_id

        link = {"call_id": block.call_id, "message_id": block.message_id}
        if block.tool == "WebSearch":
            if searches := peek(record.tool_use_result, log.ToolResult).search_count:
                yield self._event(record, "web_search", amount=float(searches), **link)
        elif block.tool in SUBAGENT_TOOLS and (
            agent_id := peek(record.tool_use_result, log.ToolResult).agent_id
        ):
            yield self._event(record, "spawn", name=f"{self.top_session_id}:{agent_id}", **link)

        denial = record.tool_denial_kind or (_denial_in(pieces) if part.is_error else None)
        if denial in ("interrupted", "cancelled"):
            denial = None
        if denial or record.permission_decision:
            decision = peek(record.permission_decision, log.Decision)
            source = "classifier" if decision.reason_type == "classifier" else decision.source
            event = self._event(record, "permission", detail=denial or decision.reason_type, **link)
            event.name = "deny" if denial else permissions.verdict_of(decision.decision)
            event.actor = permissions.actor_of(denial) or permissions.actor_of(source)
            if event.name == "deny" and event.actor == "classifier":
                event.rationale = permissions.rationale_in(_first_text(pieces))
            if event.name:
                yield event

    def _add_media(self, block: Block, part: log.Part) -> None:
        if part.type == "image":
            self._add_images(block, [peek(part.source, log.Source).data])
        elif part.type == "document" and (source := peek(part.source, log.Source)).type == "text":
            block.size_bytes += size_of(source.data)

    def _add_images(self, block: Block, encoded: list[str]) -> None:
        for image in encoded:
            is_older = MODEL_BEFORE_4_7.search(self.model)
            block.images += 1
            block.image_tokens += (images.CLAUDE_BEFORE_4_7 if is_older else images.CLAUDE).tokens(
                image
            )

    def _block(self, record: log.Record, kind: str, position: int, size: int) -> Block:
        block = self.new_block(kind, record.uuid, size)
        block.position = position
        return block

    def _event(self, record: log.Record, kind: str, **more: Any) -> Event:
        return self.new_event(kind, record.uuid, **more)


def _first_text(parts: list[log.Part]) -> str:
    return parts[0].text or "" if parts else ""


def _denial_in(result: list[log.Part]) -> str | None:
    text = _first_text(result)
    return next((kind for kind, words in DENIALS.items() if words.match(text)), None)
