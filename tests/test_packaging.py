"""Installs the product as users do. Run with `pytest -m packaging`."""

import gzip
import os
import re
import subprocess
import tomllib
from pathlib import Path

import pytest
from harness import Case, offline

pytestmark = pytest.mark.packaging
PROJECT = Path(__file__).parent.parent
# uv's cache and settings are those of the real user; the product gets a scratch home as always.
USER_ENVIRONMENT = dict(os.environ)


def uv(*arguments):
    command = ["uv", *map(str, arguments)]
    return subprocess.run(
        command, env=USER_ENVIRONMENT, check=True, stdout=subprocess.PIPE, text=True
    )


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.stat().st_mtime_ns for path in files}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_anywhere_offline(tmp_path, origin):
    venv, elsewhere, home = tmp_path / "venv", tmp_path / "elsewhere", tmp_path / "home"
    if origin == "wheel":
        uv("build", "--out-dir", tmp_path, PROJECT)
    package = next(tmp_path.glob("*.whl"), f"git+{PROJECT.as_uri()}")
    uv("venv", venv)
    pins = PROJECT / "constraints.txt"
    uv("pip", "install", "--python", venv, "--compile-bytecode", "--constraint", pins, package)
    installed = snapshot(venv)
    elsewhere.mkdir()

    def run(*arguments):
        environment = offline(tmp_path / "network") | {"PATH": "", "PYTHONDONTWRITEBYTECODE": ""}
        command = [venv / "bin" / "agentbooks", *arguments]
        return subprocess.check_output(command, cwd=elsewhere, env=environment, text=True)

    assert "unparsed_line" in run("demo", "--home", home)
    second = tmp_path / "second"
    assert "Total" in run("refresh", "--team-dir", home / "demo-logs", "--home", second)
    assert snapshot(venv) == installed
    assert not any(elsewhere.iterdir())
    assert not (tmp_path / "network").exists()

    query = "select sum(cost_usd) from fct_turns"
    marts = home / "published" / "agentbooks.duckdb"  # which the demo's second night has updated
    script = (
        f"import duckdb; c = duckdb.connect('{marts}', True); print(*c.sql('{query}').fetchone())"
    )
    old_client = uv(
        "run", "--no-project", "--isolated", "--with", "duckdb==1.1.3", "python", "-c", script
    )
    ours = run("sql", query, "--format", "csv", "--home", home).split()[-1]
    assert old_client.stdout.strip().rstrip("0") == ours


@pytest.mark.parametrize("origin", ["folder", "git"])
def test_the_light_install_collects_without_the_stack(tmp_path, origin):
    venv, pins = tmp_path / "venv", PROJECT / "constraints.txt"
    package = {"folder": PROJECT / "laptop", "git": f"git+{PROJECT.as_uri()}#subdirectory=laptop"}
    uv("venv", venv)
    uv(
        "pip",
        "install",
        "--python",
        venv,
        "--reinstall-package",
        "agentbooks",
        "--constraint",
        pins,
        package[origin],
    )
    installed = uv("pip", "freeze", "--python", venv).stdout
    assert "s3fs" in installed
    assert not re.search("^(dagster|dbt|great.expectations)", installed, re.MULTILINE)

    log = Case("dev", tmp_path).transcript()
    log.call((1, 0, 0, 1), "Bash", {"command": "python -c 'print(1)'"})
    log.write(tmp_path / "claude" / "projects" / "a.jsonl")
    environment = offline(tmp_path / "network") | {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude")}
    command = [venv / "bin" / "agentbooks", "collect", "--to", "drop", "--person", "dev"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    (bundle,) = (tmp_path / "drop" / "dev").iterdir()
    assert b'"programs":"python"' in gzip.decompress(bundle.read_bytes())


def test_the_light_install_is_a_part_of_the_full_one():
    full, light = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (PROJECT, PROJECT / "laptop")
    )
    assert set(light["dependencies"]) < set(full["dependencies"])
    for key in ("name", "version", "requires-python", "scripts"):
        assert light[key] == full[key]
