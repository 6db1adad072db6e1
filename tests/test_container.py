"""The container scripts, with stand-ins for the tools that they call."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

DOCKER = Path(__file__).parents[1] / "docker"
SCRIPTS = ["docker-replicate", "buildah-replicate"]
# Each stand-in logs its arguments, a call on a line, and then does the least that the script needs.
TOOLS = {
    "docker": '[ "$1" != info ] || { echo "$SECURITY"; exit "${DAEMON_STATUS-0}"; }',
    "id": "echo 1234",
    "debootstrap": "",
    "buildah": 'case " $* " in *" run "*) mkdir "$(dirname "$4")/runs/2000" ;; esac; echo name',
}


@pytest.fixture
def run(tmp_path):
    """Runs a copy of a script in a folder whose name has a space. Gives its status and calls."""
    project, tools, log = tmp_path / "my project", tmp_path / "bin", tmp_path / "log"
    shutil.copytree(DOCKER, project / "docker")
    tools.mkdir()
    log.touch()
    for name, body in TOOLS.items():
        record = f'{{ printf "%s|" {name} "$@"; echo; }} >>"{log}"'
        (tools / name).write_text(f"#!/bin/sh\n{record}\n{body}\n")
        (tools / name).chmod(0o755)

    def call(script, *arguments, **variables):
        usual = {"PATH": f"{tools}:{os.environ['PATH']}", "HOME": str(tmp_path)}
        done = subprocess.run([project / "docker" / script, *arguments], env=usual | variables)
        return done.returncode, log.read_text().replace(str(tmp_path), "~").splitlines()

    return call


def test_docker_runs_the_profile_on_the_gpu_as_the_caller(run):
    status, calls = run("docker-replicate", "paper", "-k", "a or b", DOCKER_ARGS="--cpus 2")
    assert status == 0
    assert calls[-1] == (
        "docker|run|--user|1234:1234|--volume|~/.cache/replication-container:/cache|"
        "--volume|~/my project/runs:/app/runs|--rm|--init|--env|HF_TOKEN|--gpus|all|--cpus|2|"
        "replication|replication|run|--profile|paper|-k|a or b|"
    )


def test_with_no_options_no_empty_argument_is_passed(run):
    status, calls = run("docker-replicate", "sample", GPUS="")
    assert status == 0
    assert calls[-1].endswith(
        "|--rm|--init|--env|HF_TOKEN|replication|replication|run|--profile|sample|"
    )


def test_a_mirror_is_passed_on_by_name_alone(run):
    variables = {"REPLICATION_GITHUB_URL": "http://127.0.0.1/?token=x", "REPLICATION_PROFILE": "a"}
    _, calls = run("docker-replicate", "open", GPUS="", **variables)
    assert "|HF_TOKEN|--env|REPLICATION_GITHUB_URL|replication|" in calls[-1]


def test_under_rootless_docker_the_caller_is_the_containers_root(run):
    _, calls = run("docker-replicate", "sample", SECURITY="[name=seccomp name=rootless]")
    assert "|--user|0:0|" in calls[-1]


def test_nothing_is_built_without_a_profile_or_a_daemon(run):
    assert run("docker-replicate") == (2, [])
    status, calls = run("docker-replicate", "sample", DAEMON_STATUS="1")
    assert (status, len(calls)) == (1, 1)


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="buildah runs on Linux only")
@pytest.mark.parametrize("wheels", [False, True])
def test_buildah_is_given_local_wheels_only_if_there_are_some(run, tmp_path, wheels):
    status, calls = run(
        "buildah-replicate", **({"PIP_FIND_LINKS": str(tmp_path)} if wheels else {})
    )
    [build] = [call for call in calls if "|build|" in call]
    assert (status, "/run/wheels" in build, "||" in build) == (0, wheels, False)
    assert calls[-1].endswith("|make|replicate|PROFILE=sample|ARGS=|")


@pytest.mark.parametrize("script", SCRIPTS)
def test_every_array_starts_with_a_word(script):
    """Under `set -u`, macOS's bash 3.2 stops at an empty array. A newer bash cannot show that."""
    text = (DOCKER / script).read_text()
    arrays = set(re.findall(r"\$\{(\w+)\[@\]\}", text))
    assert arrays
    for name in arrays:
        assert re.search(
            rf'^({name}=\((--|"\$\{{\w+\[@\]\}}" --)|read -ra {name} <<<"--)', text, re.M
        )
