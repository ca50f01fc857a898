"""A second night that changes a session of the first, each by one tie alone.

Each case yields after the first night's logs, and again after the second's.
"""

import source_logs as logs
from harness import Cases

cases = Cases()
EARLIER = "2026-10-09T12:00:00"
MILLION = (1_000_000, 0, 0, 0)


@cases.add
def an_earlier_session_has_the_same_message(case):
    case.transcript("copy").reply((1, 0, 0, 1), case.name, requestId=None)
    case.transcript("copy", path="more.jsonl").reply((2, 0, 0, 1), case.name, requestId="req_copy")
    yield
    case.transcript("origin", EARLIER).reply((2, 0, 0, 1), case.name, requestId="req_origin")
    yield
    assert case.sessions("input_tokens") == [1, 2]


@cases.add
def telemetry_of_another_session_has_the_final_count(case):
    case.transcript().reply((4, 0, 0, 1), case.name, message={"stop_reason": None})
    yield
    request = logs.claude_request("elsewhere", f"req_{case.name}", (4, 0, 0, 250))
    case.file("otel.json", logs.otlp(request))
    yield
    assert case.turns("output_tokens") == [250]


@cases.add
def an_earlier_thread_has_the_same_task(case):
    def thread(*arguments):
        log = case.rollout(*arguments)
        log.add("event_msg", type="task_started", turn_id=case.name)
        log.count((1_000, 0, 0, 10))

    thread("copy")
    yield
    thread("origin", EARLIER)
    yield
    assert case.sessions("turns") == [0, 1]


@cases.add
def an_earlier_session_has_the_same_block(case):
    case.transcript("copy").call((1, 0, 0, 1), "Read", {}, uuid=case.name)
    yield
    case.transcript("origin", EARLIER).call((1, 0, 0, 1), "Read", {}, uuid=case.name)
    yield
    assert case.sessions("tool_calls") == [None, 1]


@cases.add
def an_earlier_session_has_the_same_event(case):
    case.transcript("copy").add("system", subtype="compact_boundary", uuid=case.name)
    yield
    case.transcript("origin", EARLIER).add("system", subtype="compact_boundary", uuid=case.name)
    yield
    assert case.select("session_id", "fct_compactions") == [f"{case.name}-origin"]


@cases.add
def another_thread_searched_in_the_same_task(case):
    def thread(name):
        log = case.rollout(name)
        log.add("event_msg", type="task_started", turn_id=case.name)
        return log

    thread("paying").count((1_000, 0, 0, 10))
    yield
    thread("searching").add("response_item", type="web_search_call", action={"type": "search"})
    yield
    assert case.turns("web_searches") == [1]


@cases.add
def a_missing_parent_turns_out_to_have_one(case):
    def thread(name, parent):
        case.rollout(name, meta={"parent_thread_id": f"{case.name}-{parent}"}).task()

    case.rollout("top").task()
    thread("grandchild", "child")
    yield
    thread("child", "top")
    yield
    assert case.sessions("subagents") == [2]


@cases.add
def a_forks_origin_arrives(case):
    meta = {"forked_from_id": f"{case.name}-origin", "subagent_history_start_ordinal": 99}
    fork = case.rollout("fork", meta=meta)
    fork.add("event_msg", type="task_started", turn_id=f"{case.name}-again")
    fork.count((1_000, 0, 0, 10))["ordinal"] = 98
    yield
    origin = case.rollout("origin", EARLIER)
    origin.task()
    origin.count((1_000, 0, 0, 10))
    yield
    assert case.sessions("turns") == [0, 1]


@cases.add
def a_tie_of_the_first_night_still_holds(case):
    for name, at in (("copy", EARLIER), ("fork", EARLIER)):
        case.transcript(name, at).reply((1, 0, 0, 1), case.name)
    yield
    case.transcript("fork", path="more.jsonl").reply((20, 0, 0, 1), f"{case.name}-own")
    yield
    assert case.sessions("input_tokens") == [1, 20]


@cases.add
def an_export_outranks_a_stream_of_its_day(case):
    case.file("stream.jsonl", logs.cursor_stream(case.name, (2, 0, 0, 0)))
    yield
    case.file("usage.csv", logs.cursor_export(logs.cursor_charge(logs.NOON, (1, 0, 0, 0))))
    yield
    assert case.turns("input_tokens") == [1]


@cases.add
def an_outer_checkout_takes_in_a_project(case):
    case.transcript("inner", cwd="/late/shop/cart").reply(MILLION)
    yield
    case.transcript("outer", cwd="/late/shop").reply(MILLION)
    yield
    assert case.turns("project") == ["shop", "shop"]


@cases.add
def a_pull_request_takes_in_its_branch(case):
    case.transcript("first", branch=case.name).reply(MILLION)
    yield
    log = case.transcript("second", branch=case.name)
    log.reply(MILLION)
    log.add("pr-link", prNumber=7, prRepository="late/shop")
    yield
    assert case.select("task_id", "fct_run_ledger") == ["late/shop#7"] * 2


PRICES = "model,valid_from,input_usd_per_mtok,output_usd_per_mtok,valid_to"
FIRST_PRICES = f"""{PRICES}
withdrawn,2026-01-01,5,0
cut,2026-01-01,4,0
ended,2026-01-01,6,0
"""
SECOND_PRICES = f"""{PRICES}
novel,2026-01-01,3,0
claude-3-5-sonnet,2026-01-01,7,0
claude-3-5-haiku-20241022,2026-01-01,9,0
cut,2026-01-01,4,0
cut,2026-10-10,1,0
ended,2026-01-01,6,0,2026-10-10
"""


@cases.add
def prices_are_back_dated_or_withdrawn(case):
    for model in ("claude-3-5-haiku-20241022", "claude-3-5-sonnet-20240620", "Novel", "withdrawn"):
        case.transcript(model.lower(), model=model).reply(MILLION)
    yield
    yield
    assert case.sessions("cost_usd") == [9, 7, 3, None]


@cases.add
def a_price_that_ends_touches_only_later_turns(case):
    for model in ("cut", "ended"):
        case.transcript(f"{model}-after", model=model).reply(MILLION)
        case.transcript(f"{model}-before", EARLIER, model=model).reply(MILLION)
    yield
    yield
    assert case.sessions("cost_usd") == [1, 4, None, 6]
    assert not case.built.rows("from int_touched_sessions where session_id like '%-before'")


@cases.add
def nothing_happens(case):
    case.transcript().reply(MILLION)
    yield
    yield
    assert case.turns("input_tokens") == [1_000_000]
    assert not case.built.rows(f"from int_touched_sessions where session_id like '{case.name}%'")
