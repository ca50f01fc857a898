"""A refresh stops early only if the last one finished, and nothing has changed since."""

import os
from contextlib import nullcontext
from datetime import datetime, timedelta

import pytest
from nightly import Team

from ingest.bundle_drop import Drop
from ingest.bundle_outbox import collect
from ingest.discovery import find_logs
from ingest.errors import BooksError
from orchestration import freshness
from orchestration import refresh as refreshing
from orchestration.home import Home
from orchestration.settings import choose_sources


@pytest.fixture
def team(tmp_path, monkeypatch):
    """Refreshed once, by a job that loads, writes the marts, and then raises `team.failure`."""
    team = Team(Home(tmp_path / "home"), tmp_path)
    team.failure, team.jobs, team.program = None, 0, tmp_path / "program.py"
    team.has_error_finding = False
    team.program.write_text("version = 1")
    monkeypatch.setattr(freshness, "PACKAGES", [team.program])
    monkeypatch.setattr("orchestration.head_start.started_checker", nullcontext)

    def job(home, sources, head_start, on_progress):
        team.jobs += 1
        head_start.intake.finish()
        home.marts_file.write_text(f"marts {team.jobs}")
        if team.failure:
            raise team.failure
        return not team.has_error_finding

    monkeypatch.setattr(refreshing, "_run_job", job)
    team.work("ada")
    assert runs_the_job(team)
    return team


def runs_the_job(team, **options):
    before = team.jobs
    refreshing.refresh(team.home, choose_sources(team.home, [], None), **options)
    return team.jobs > before


def edit_unseen(path):
    """To the same size and modification time."""
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(path.read_bytes().replace(b"1", b"3"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def send_a_bundle(team):
    team.work("cy")
    collect(find_logs([team.laptop], "cy", None), Drop(str(team.drop)), "cy", team.state)


CHANGES = {
    "a log": lambda team: team.work("ada"),
    "a bundle": send_a_bundle,
    "a price": lambda team: edit_unseen(team.home.inputs / "prices.csv"),
    "an input removed": lambda team: (team.home.inputs / "prices.csv").unlink(),
    "a price page": lambda team: (team.home.price_pages / "page.md").touch(),
    "the settings": lambda team: team.home.settings_file.write_text(f"team_dir = '{team.drop}/'"),
    "the program": lambda team: edit_unseen(team.program),
    "a raw file": lambda team: edit_unseen(next(team.home.raw.glob("logs/*/usage.parquet"))),
    "the marts edited": lambda team: edit_unseen(team.home.marts_file),
    "the marts removed": lambda team: team.home.marts_file.unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_job_runs_once_for_each_change(team, change):
    assert not runs_the_job(team)
    CHANGES[change](team)
    assert [runs_the_job(team), runs_the_job(team)] == [True, False]


def test_the_job_runs_on_a_new_day(team, monkeypatch):
    class Tomorrow(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=1)

    monkeypatch.setattr(freshness, "datetime", Tomorrow)
    assert [runs_the_job(team), runs_the_job(team)] == [True, False]


def test_an_edit_during_a_refresh_is_new_to_the_next(team, monkeypatch):
    job, prices = refreshing._run_job, team.home.inputs / "prices.csv"
    team.work("ada")
    with monkeypatch.context() as patch:
        patch.setattr(refreshing, "_run_job", lambda *given: edit_unseen(prices) or job(*given))
        assert runs_the_job(team)
    assert runs_the_job(team)


@pytest.mark.parametrize("failure", [BooksError("PostgreSQL is away"), KeyboardInterrupt()])
@pytest.mark.parametrize("change", ["a log", "a bundle", "a price", "the marts removed"])
def test_a_job_that_did_not_finish_runs_again(team, change, failure):
    CHANGES[change](team)
    team.failure = failure
    for _ in range(2):
        with pytest.raises(type(failure)):
            runs_the_job(team)
    team.failure = None
    assert [runs_the_job(team), runs_the_job(team)] == [True, False]


def test_the_job_runs_again_while_an_error_finding_stands(team):
    team.work("ada")
    team.has_error_finding = True
    assert [runs_the_job(team), runs_the_job(team)] == [True, True]


def test_a_full_refresh_neither_stops_early_nor_starts_from_the_last(team):
    kept = team.home.work / "kept"
    kept.mkdir()
    assert not runs_the_job(team)
    assert runs_the_job(team, is_full=True)
    assert not kept.exists()
