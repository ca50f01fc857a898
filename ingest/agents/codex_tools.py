"""What Codex's tool calls do. Its `exec` tool takes JavaScript, which may call several others."""

import re
from typing import NamedTuple

from ingest.agents import codex_records as log
from ingest.agents.tools import action_of, mcp_server_of
from ingest.commands import Action, Effects, describe, paths, read_command
from ingest.commands.paths import UNKNOWN
from ingest.commands.scripts import JAVASCRIPT, Script, Value, as_text
from ingest.jsonl import peek
from ingest.schema import Block

SHELL_TOOLS = {"exec_command", "shell", "shell_command", "local_shell", "container.exec"}
POLL_TOOLS = {"write_stdin", "wait"}
STILL_RUNNING = re.compile(r"(?:Process|Script) running with (session|cell) ID (\w+)")
# An `exec` program prints what it likes, but the model must see the id to poll it.
# It starts with one fixed character, which is searched for far faster than a choice of two.
PRINTED_SESSION = re.compile(r"""_(?:id(?<=session_id)|ID(?<=SESSION_ID))["':= ]{1,4}(\d+)""")
ID_WITHIN_CHARACTERS = 300


class Use(NamedTuple):
    """A tool that a call is, or that it calls."""

    tool: str
    is_nested: bool
    is_escalated: bool


class Tools:
    def __init__(self) -> None:
        self.may_outlast: dict[str | None, Action] = {}  # by call id
        self.running: dict[tuple[str, str], Action] = {}  # by session or cell, and its id

    def call(self, block: Block, text: str, folder: str) -> list[Use]:
        tool, effects = block.tool or "", Effects(folder)
        if tool == "exec":
            uses = self._program(block, effects, text)
        else:
            is_json = text.lstrip().startswith("{")
            arguments = peek(text, log.Arguments) if is_json else log.Arguments(input=text)
            uses = [Use(tool, False, self._use(block, effects, tool, arguments))]
        describe(block, effects)
        if tool == "exec" or tool in SHELL_TOOLS or tool in POLL_TOOLS:
            self.may_outlast[block.call_id] = effects.action
        return uses

    def result(self, call_id: str | None, output: list[log.Part]) -> None:
        if (action := self.may_outlast.pop(call_id, None)) is None:
            return
        for part in output:
            opening = (part.text or "")[:ID_WITHIN_CHARACTERS]
            if found := STILL_RUNNING.search(opening.partition("Output:")[0]):
                self.running[found[1], found[2]] = action
            elif len(output) > 1:
                for session_id in PRINTED_SESSION.findall(part.text or ""):
                    self.running.setdefault(("session", session_id), action)

    def _program(self, block: Block, effects: Effects, program: str) -> list[Use]:
        uses = {}  # by position: a call in a loop is listed once
        for call in Script(effects).read(JAVASCRIPT, program):
            if call.owner != "tools":
                continue
            if not call.name.isidentifier():
                effects.cannot_tell()
                continue
            arguments = _arguments(call.arguments[0] if call.arguments else UNKNOWN)
            is_escalated = self._use(block, effects, call.name, arguments)
            uses[call.position] = Use(call.name, True, is_escalated)
        return [uses[position] for position in sorted(uses)]

    def _use(self, block: Block, effects: Effects, tool: str, arguments: log.Arguments) -> bool:
        """Add what one tool does. Returns whether it asks to leave the sandbox."""
        if tool in SHELL_TOOLS:
            if paths.DRIVE.match(effects.project):  # on Windows the shell is PowerShell
                effects.trusts_names = False
            workdir = arguments.workdir or arguments.working_directory
            folder = paths.resolve(workdir, effects.project) if workdir else effects.project
            read_command(effects, arguments.cmd or arguments.command or UNKNOWN, folder)
        elif tool == "apply_patch":
            effects.patch(arguments.input or UNKNOWN, effects.project)
        elif tool == "wait" and arguments.ids:  # the first name of wait_agent
            effects.add(Action.DELEGATE)
        elif tool in POLL_TOOLS:
            polled = (
                ("cell", arguments.cell_id) if tool == "wait" else ("session", arguments.session_id)
            )
            effects.poll(self.running.get((polled[0], str(polled[1])), Action.NOTHING))
        else:
            effects.add(action_of(tool))
            block.mcp_server = block.mcp_server or mcp_server_of(tool)
            if tool.endswith("spawn_agent") and UNKNOWN not in (arguments.agent_type or UNKNOWN):
                block.subagent_type = arguments.agent_type
        return arguments.sandbox_permissions == "require_escalated"


def _arguments(value: Value) -> log.Arguments:
    if not isinstance(value, dict):
        return log.Arguments(input=as_text(value))
    texts = {
        name: as_text(value[name]) for name in log.Arguments.__struct_fields__ if name in value
    }
    return log.Arguments(**texts)
