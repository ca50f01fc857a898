from decimal import Decimal

import pytest
from harness import Cases, invoke, publish_tables, rows_of

cases = Cases()
NOTHING = (0, 0, 0, 0)
SETTINGS = "review_usd_per_hour = 90\nminutes_per_escalation = 2"
ESCALATED = {"cmd": "npm ci", "sandbox_permissions": "require_escalated"}
ANSWERS = "answered_by_person, answered_by_rule, answered_by_classifier, answered_by_reviewer"


def ledger(case, columns):
    return case.select(columns, "fct_run_ledger", "session_id")


def run(log, command, **outcome):
    is_denied = "toolDenialKind" in outcome
    log.result(log.call(NOTHING, "Bash", {"command": command}), "", is_denied, **outcome)


def guardian(case, main, name="guardian"):
    log = main.guardian(f"{case.name}-{name}")
    case.logs.append((log, f"{name}.jsonl"))
    return log


@cases.add
def ten_answers_at_two_minutes_and_90_an_hour_are_30_dollars(case):
    log = case.transcript(version="2.1.295")
    for source in ["user_temporary"] * 10 + ["config"] * 3:
        run(log, "make", permissionDecision={"decision": "accept", "source": source})
    yield
    columns = "escalations_raised, review_labour_usd, cost_usd, is_escalations_lower_bound"
    assert ledger(case, columns) == [(10, 30, 0, False)]


@cases.add
def older_transcripts_show_only_denials(case):
    log = case.transcript(version="2.1.294")
    for kind in ("user-rejected", "permission-rule", "automode-blocked", "interrupted"):
        run(log, "git reset --hard" if kind != "interrupted" else "ls", toolDenialKind=kind)
    yield
    columns = f"escalations_denied, {ANSWERS}, is_escalations_lower_bound, reverts"
    assert ledger(case, columns) == [(3, 1, 1, 1, 0, True, 0)]


@cases.add
def another_runs_call_of_the_same_id_hides_no_retry(case):
    for thread, calls in (("a", [{"cmd": "npm ci"}, ESCALATED]), ("b", [ESCALATED])):
        log = case.rollout(thread)
        log.task()
        for number, arguments in enumerate(calls):
            log.call("exec_command", arguments, "No network.")
            for line in log.lines[-2:]:
                line["payload"]["call_id"] = f"call_{number}"
    yield
    assert sorted(case.select("unsandboxed_retries", "fct_run_ledger")) == [0, 1]


@cases.add
def the_reviewers_verdict_and_tokens_go_to_the_run_it_reviewed(case):
    log = case.rollout()
    log.task()
    log.call("exec_command", {"cmd": "npm ci"}, "No network.")
    log.call("exec_command", ESCALATED, "This action was rejected due to unacceptable risk.")
    guardian(case, log).review("deny", "high", "It quotes a secret.")
    yield
    columns = f"escalations_raised, {ANSWERS}, unsandboxed_retries, reviewer_tokens"
    assert ledger(case, columns) == [(1, 0, 0, 0, 1, 1, 13_060)]
    assert case.select("is_denied, denial_kind, risk_level, rationale", "fct_escalations") == [
        (True, "guardian-rejected", "high", None)
    ]


@cases.add
def the_breaker_trips_at_three_in_a_row_or_ten_of_fifty(case):
    patterns = {"a": "ddadd", "b": "addd", "c": "da" * 9, "d": "da" * 10, "e": "daaaaa" * 12}
    for name, pattern in patterns.items():
        log = case.rollout(name)
        log.task()
        reviewer = guardian(case, log, f"guardian-{name}")
        for letter in pattern:
            reviewer.review("deny" if letter == "d" else "allow", "low")
    yield
    assert ledger(case, "inferred_breaker_trips") == [0, 1, 0, 1, 0]


@cases.add
def files_are_counted_once_and_placed(case):
    log = case.transcript(cwd="/work/app")
    for path in ("/work/app/a.py", "/work/app/a.py", "/work/app-other/b.py"):
        log.call(NOTHING, "Write", {"file_path": path})
    run(log, "echo x > a.py")
    run(log, "rm old.py")
    yield
    columns = "files_edited, files_outside_project, shell_removals, files_not_merged"
    assert ledger(case, columns) == [(3, 1, 1, None)]  # a.py, b.py and old.py


@cases.add
def reverts_are_rewinds_rollbacks_and_git_commands(case):
    log = case.transcript()
    for command in ("git revert HEAD", "git reset --hard", "git restore a.py", "git status"):
        run(log, command)
    for prompts in (("Try this.", "No, that."), ("<command-name>/clear", "<bash-input>ls")):
        parent = log.reply(NOTHING)["uuid"]
        for prompt in prompts:
            log.prompt(prompt, parentUuid=parent)
    rollout = case.rollout("b")
    rollout.task()
    rollout.add("event_msg", type="thread_rolled_back", num_turns=2)
    rollout.add("compacted")
    yield
    assert ledger(case, "reverts, is_reverts_lower_bound, compactions") == [
        (4, True, 0),
        (1, False, 1),
    ]


@cases.add
def credits_have_their_own_dated_rates_and_no_long_context_tier(case):
    for name, at, model, tier in (
        ("a", "2026-07-29T12:00", "gpt-5.6-luna", "default"),
        ("b", "2026-07-30T00:00", "gpt-5.6-luna", "default"),
        ("c", "2026-07-20T12:00", "gpt-5.6-sol", "priority"),
        ("d", "2026-03-20T12:00", "gpt-5.4", "default"),
    ):
        log = case.rollout(name, at, model=model)
        log.set_tier(tier)
        log.task()
        log.count((500_000, 1_000_000, 500_000, 1_000_000))
    yield
    assert ledger(case, "credits, tokens_without_credits") == [
        (Decimal("177.5"), 0),  # 25 + 2.5 + 150
        (Decimal("35.5"), 0),  # 5 + 0.5 + 30
        (Decimal("2218.75"), 0),  # (125 + 12.5 + 750) x 2.5
        (None, 3_000_000),  # credits were then counted by the message
    ]


@cases.add
def boundaries_and_limits(case):
    log = case.rollout("a")
    log.add("turn_context", approval_policy="never", sandbox_policy={"type": "danger-full-access"})
    log.task()
    for short, weekly in ((80, 30), (5, 31)):
        log.count(NOTHING)["payload"]["rate_limits"] = {
            "primary": {"window_minutes": 300, "used_percent": short},
            "secondary": {"window_minutes": 10_080, "used_percent": weekly},
        }
    sandboxed = {"approval_policy": "never", "sandbox_policy": {"type": "read-only"}}
    case.rollout("b").add("turn_context", **sandboxed)
    case.transcript("c").prompt("Go.", permissionMode="bypassPermissions")
    case.transcript("d").prompt("Go.")
    yield
    columns = "sandbox_mode, is_unguarded, peak_five_hour_percent, peak_weekly_percent"
    assert ledger(case, columns) == [
        ("workspace-write", True, 80, 31),
        ("read-only", False, None, None),
        (None, True, None, None),
        (None, None, None, None),
    ]


@cases.add
def what_is_not_logged_is_not_zero(case):
    header = "Date,Model,Input (w/o Cache Write),Output Tokens,Total Tokens"
    case.file("usage.csv", f"{header}\n2026-10-10T12:00:00Z,auto,10,5,15\n".encode())
    yield
    assert ledger(case, "escalations_raised, reverts, compactions, files_edited, tokens") == [
        (None, None, None, None, 15)
    ]


@pytest.fixture(scope="module")
def check(builder, tmp_path_factory):
    marts = "fct_run_ledger", "fct_escalations"
    return cases.build(builder, tmp_path_factory.mktemp("team"), *marts, settings=SETTINGS)


@pytest.mark.parametrize("name", cases)
def test_ledger(check, name):
    check(name)


def test_the_command_marks_what_it_does_not_know(check, tmp_path):
    home = publish_tables(check.built, tmp_path)
    claude, _, cursor = rows_of("ledger", "--home", home)
    assert (claude["escalations_raised"], claude["review_labour_usd"]) == (13, 33)
    assert "escalations_raised" in claude["lower_bounds"].split()
    assert "compactions" not in claude["lower_bounds"].split()
    assert cursor["escalations_raised"] is None
    lines = invoke("ledger", "--home", home).stdout.splitlines()
    assert lines[3].split()[2] == "13+"
    assert "not logged" in lines[5]
