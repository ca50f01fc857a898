"""Codex rollouts: live, archived, forked, paginated or compressed.

Usage records name no model, tier or folder: those come from earlier lines. A fork opens with a
copy of its parent's lines, which keep their task ids and running totals but get new times.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

import msgspec

from ingest import images
from ingest.agents import codex_records as log
from ingest.agents import permissions
from ingest.agents.codex_tools import Tools
from ingest.agents.parser import Parser
from ingest.jsonl import peek, size_of
from ingest.schema import Block, Event, Row, Session, Usage

ENVELOPES = {"session_meta", "turn_context", "response_item", "event_msg", "token_usage_record"}
QUIET_TYPES = {
    *("inter_agent_communication", "inter_agent_communication_metadata", "realtime_item"),
    *("retained_context", "security_risk_score", "world_state", None),
}
BARE_ITEMS = {"message", "reasoning", "function_call", "function_call_output"}
THREAD_IN_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
INJECTED_TEXT = re.compile(r"<[a-z]+[_ ][a-z_ ]+>|# AGENTS\.md")
# Approvals are not logged; a denial shows only in the words of the tool's output.
DENIAL = re.compile(
    r"(?P<user>(?:exec command |patch |^)rejected by user)"
    r"|(?P<guardian>This action was rejected due to unacceptable risk)"
    r"|(?P<policy>approval policy is \w+; reject command)"
)
DENIAL_WITHIN_CHARACTERS = 300


class Codex(Parser):
    agent = "codex"
    decoder = msgspec.json.Decoder(log.Record, strict=False)

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        in_name = THREAD_IN_NAME.search(path.name)
        self.session_id = in_name[0] if in_name else self.session_id
        self.session = self.new_session()
        self.has_begun = False
        self.has_counted = False
        self.own_history_from = 0
        self.is_inherited = False
        # Logs from before task ids use the oldest known ancestor, which forks share.
        self.origin_id = self.session_id
        self.task_id: str | None = None
        self.model: str | None = None
        self.service_tier: str | None = None
        self.effort: str | None = None
        self.cwd: str | None = None
        self.agent_version: str | None = None
        self.items_seen: dict[str, int] = {}
        self.states: dict[object, object] = {}
        self.open_calls: dict[str | None, str | None] = {}
        self.tools = Tools()

    @staticmethod
    def default_folders() -> list[Path]:
        root = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
        return [root / "sessions", root / "archived_sessions"]

    @staticmethod
    def recognises(record: dict[str, Any]) -> bool:
        if "payload" in record:
            return str(record.get("type")) in ENVELOPES
        return record.keys() >= {"id", "timestamp", "instructions"} or "record_type" in record

    def rows(self, record: log.Record) -> Iterator[Row]:
        payload = record.payload or record
        self.now = record.timestamp or self.now
        self.is_inherited = record.ordinal is not None and record.ordinal < self.own_history_from
        is_header = record.type == "session_meta" or (record.type is None and record.id is not None)
        if not self.has_begun:
            self.has_begun = True
            yield self._begin(payload if is_header else log.Payload())

        if record.type == "response_item" or record.type in BARE_ITEMS:
            yield from self._item(payload)
        elif record.type == "event_msg":
            yield from self._notice(payload)
        elif record.type == "turn_context":
            yield from self._context(payload)
        elif record.type == "token_usage_record":
            if payload.usage:
                self.task_id = self.task_id or payload.turn_id
                usage = self._usage("message", payload.usage)
                usage.message_id = usage.request_id = payload.response_id or self._next_id("usage")
                yield usage
        elif record.type == "compacted":
            yield self._event("compaction")
        elif is_header:
            if payload.id == self.session_id:
                self.agent_version = payload.cli_version or self.agent_version
            elif not self.has_counted:
                self.origin_id = payload.forked_from_id or payload.id or self.origin_id
        elif record.type not in QUIET_TYPES and self._changed(("type", record.type), True):
            yield self._event("unknown_record", name=record.type)

    def _begin(self, meta: log.Payload) -> Session:
        """Only a file's first header says whose it is: a fork goes on with its parent's."""
        subagent = peek(meta.source, log.Source).subagent
        if not isinstance(subagent, log.Subagent):
            subagent = log.Subagent(other=subagent)
        spawn, git = subagent.thread_spawn or log.Spawn(), meta.git or log.Git()
        self.session_id = meta.id or self.session_id
        self.session = Session(
            session_id=self.session_id,
            started_at=meta.timestamp or self.now,
            parent_session_id=spawn.parent_thread_id or meta.parent_thread_id,
            forked_from_id=meta.forked_from_id,
            subagent_type=spawn.agent_role or subagent.other,
            entrypoint=meta.originator,
            agent_version=meta.cli_version,
            cwd=meta.cwd,
            branch=git.branch,
            repository=_repository_name(git.repository_url),
        )
        self.origin_id = meta.forked_from_id or spawn.parent_thread_id or self.session_id
        self.own_history_from = meta.subagent_history_start_ordinal or 0
        self.cwd = meta.cwd
        return self.session

    def _context(self, context: log.Payload) -> Iterator[Event]:
        self.task_id = self.task_id or context.turn_id
        self.model = context.model or self.model
        self.cwd = context.cwd or self.cwd
        self.effort = context.effort
        boundary = {
            "approval_policy": _kind_of(context.approval_policy, default="granular"),
            "sandbox": _kind_of(context.sandbox_policy),
            "reviewer": context.approvals_reviewer,
        }
        for kind, name in boundary.items():
            if name and self._changed(kind, name):
                yield self._event(kind, name=name)

    def _notice(self, notice: log.Payload) -> Iterator[Row]:
        if notice.type == "token_count":
            if notice.info:
                yield self._count(notice.info)
            yield from self._limits(peek(notice.rate_limits, log.RateLimits))
        elif notice.type in ("task_started", "turn_started"):
            self.task_id = notice.turn_id
        elif notice.thread_settings:
            self.service_tier = notice.thread_settings.service_tier or self.service_tier
            self.model = self.model or notice.thread_settings.model
        elif notice.type == "turn_aborted":
            yield self._event("interrupt")
        elif notice.type == "thread_rolled_back":
            yield self._event("rollback", amount=float(notice.num_turns or 1))
        elif notice.new_thread_id:
            yield self._event("spawn", name=notice.new_thread_id, call_id=notice.call_id)
        elif notice.type == "patch_apply_end" and notice.success:
            for path in peek(notice.changes, dict[str, msgspec.Raw]):
                yield self._event("file_change", name=path, call_id=notice.call_id)
        elif notice.type == "item_completed":
            item = peek(notice.item, log.Item)
            if item.status == "declined":
                yield self._event("permission", name="deny", detail="declined", call_id=item.id)
            elif item.status != "failed":
                for path in item.changes or ():
                    yield self._event("file_change", name=path, call_id=item.id)

    def _count(self, info: log.TokenInfo) -> Usage:
        usage, total = self._usage("counter", info.last_token_usage), info.total_token_usage
        usage.total_input_tokens = total.input_tokens
        usage.total_cache_read_tokens = total.cached_input_tokens
        usage.total_cache_write_tokens = total.cache_write_input_tokens
        usage.total_output_tokens = total.output_tokens
        usage.total_reasoning_tokens = total.reasoning_output_tokens
        usage.context_window_tokens = info.model_context_window
        usage.is_first_in_file, self.has_counted = not self.has_counted, True
        return usage

    def _usage(self, basis: str, tokens: log.Tokens) -> Usage:
        # Git details are logged at the start only, so they hold while the thread stays there.
        start, cwd = self.session.cwd, self.cwd
        has_moved = cwd != start and not PurePath(cwd or "").is_relative_to(start or "")
        return Usage(
            session_id=self.session_id,
            occurred_at=self.now,
            basis=basis,
            task_id=self.task_id or self.origin_id,
            is_copy=self.is_inherited,
            model=self.model,
            service_tier=self.service_tier,
            input_includes_cache=True,
            input_tokens=tokens.input_tokens,
            cache_read_tokens=tokens.cached_input_tokens,
            cache_write_tokens=tokens.cache_write_input_tokens,
            output_tokens=tokens.output_tokens,
            reasoning_tokens=tokens.reasoning_output_tokens,
            effort=self.effort,
            agent_version=self.agent_version,
            cwd=cwd,
            branch=None if has_moved else self.session.branch,
            repository=None if has_moved else self.session.repository,
        )

    def _limits(self, limits: log.RateLimits) -> Iterator[Event]:
        for window in filter(None, (limits.primary, limits.secondary)):
            if self._changed((limits.limit_id, window.window_minutes), window.used_percent):
                minutes, used = str(window.window_minutes), window.used_percent
                yield self._event("rate_limit", name=limits.limit_id, detail=minutes, amount=used)

    def _item(self, item: log.Payload) -> Iterator[Row]:
        kind = item.type or ""
        if kind == "reasoning":
            yield self._block("reasoning", _parts(item.summary))
        elif kind in ("message", "agent_message"):
            yield from self._message(item)
        elif kind.endswith("_output"):
            yield from self._tool_result(item)
        elif kind.endswith("_call"):
            yield from self._tool_call(item, kind)

    def _message(self, message: log.Payload) -> Iterator[Row]:
        parts = _parts(message.content)
        text = _first_text(parts)
        if message.role != "assistant":
            is_prompt = message.role == "user" and not INJECTED_TEXT.match(text)
            yield self._block("prompt" if is_prompt else "instruction", parts)
            return
        yield self._block("text", parts)
        if self.session.subagent_type == "guardian":
            verdict = peek(text, log.Verdict)
            review = self._event("review", name=verdict.outcome, detail=verdict.risk_level)
            if verdict.outcome == "deny":
                review.rationale = permissions.rationale(verdict.rationale)
            yield review

    def _tool_call(self, call: log.Payload, kind: str) -> Iterator[Row]:
        tool = ".".join(filter(None, (call.namespace, call.name))) or kind.removesuffix("_call")
        parts = _parts(call.input or call.arguments)
        self.open_calls[call.call_id] = tool
        block = self._tool_block("tool_call", parts, tool, call.call_id)
        uses = self.tools.call(
            block, _first_text(parts) or bytes(call.action).decode(errors="replace"), self.cwd or ""
        )
        yield block
        for use in uses:
            if use.is_nested:
                yield self._tool_block("nested_call", [], use.tool, call.call_id)
            if use.is_escalated:
                yield self._event("escalation", call_id=call.call_id)
        if tool == "web_search" and peek(call.action, log.Typed).type == "search":
            yield self._event("web_search", amount=1.0)

    def _tool_result(self, result: log.Payload) -> Iterator[Row]:
        parts, tool = _parts(result.output), self.open_calls.pop(result.call_id, None)
        yield self._tool_block("tool_result", parts, tool, result.call_id)
        self.tools.result(result.call_id, parts)
        opening = _first_text(parts)[:DENIAL_WITHIN_CHARACTERS]
        # What follows "Output:" was printed by a command that ran.
        if "reject" in opening and (denial := DENIAL.search(opening.partition("Output:")[0])):
            event = self._event("permission", name="deny", call_id=result.call_id)
            event.actor = permissions.actor_of(denial.lastgroup)
            event.detail = permissions.denial_by(event.actor)
            if event.actor == "guardian":
                event.rationale = permissions.rationale_in(_first_text(parts))
            yield event

    def _block(self, kind: str, parts: list[log.Part]) -> Block:
        block = self.new_block(kind, self._next_id(kind), 0)
        block.task_id = self.task_id or self.origin_id
        for part in parts:
            block.size_bytes += size_of(part.text)
            if part.type == "input_image":
                block.images += 1
                block.image_tokens += _image_tokens(part)
        return block

    def _tool_block(
        self, kind: str, parts: list[log.Part], tool: str | None, call_id: str | None
    ) -> Block:
        block = self._block(kind, parts)
        block.tool, block.call_id = tool, call_id
        return block

    def _event(self, kind: str, **more: Any) -> Event:
        task_id = self.task_id or self.origin_id
        return self.new_event(kind, self._next_id(kind), task_id=task_id, **more)

    def _next_id(self, kind: str) -> str:
        """Most items have no id. Their place in the task is the same in a fork's copy."""
        series = f"{self.task_id or self.origin_id}:{kind}"
        place = self.items_seen[series] = self.items_seen.get(series, 0) + 1
        return f"{series}:{place}"

    def _changed(self, key: object, value: object) -> bool:
        previous, self.states[key] = self.states.get(key), value
        return value != previous


def _parts(content: str | list[log.Part] | log.Typed | None) -> list[log.Part]:
    if isinstance(content, str):
        return [log.Part(text=content)]
    return content if isinstance(content, list) else []


def _first_text(parts: list[log.Part]) -> str:
    return parts[0].text or "" if parts else ""


def _image_tokens(part: log.Part) -> int:
    vision = images.GPT_ORIGINAL_DETAIL if part.detail == "original" else images.GPT
    return vision.tokens(part.image_url if isinstance(part.image_url, str) else "")


def _kind_of(value: str | log.Typed | None, default: str | None = None) -> str | None:
    return value.type or default if isinstance(value, log.Typed) else value


def _repository_name(url: str | None) -> str | None:
    """The last part alone: the rest of a remote's address can hold a token."""
    path = re.sub(r"^\w+://[^/]*|[?#].*", "", url or "").rstrip("/")
    return re.split(r"[/:]", path)[-1].removesuffix(".git") or None
