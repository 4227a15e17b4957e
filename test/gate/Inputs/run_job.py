"""Runs the shell steps of action.yml or of the GitLab snippet, as their runners would.

usage: run_job.py action ACTION_FILE [CONTEXT_NAME=VALUE...]
       run_job.py gitlab PIPELINE_FILE
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml


def run_action(action, folder, settings):
    context = {f"inputs.{name}": spec["default"] for name, spec in action["inputs"].items()}
    context["runner.temp"] = os.environ.get("RUNNER_TEMP", os.environ["XDG_CACHE_HOME"])
    context.update(setting.split("=", 1) for setting in settings)

    def evaluate(match):
        return next(filter(None, (context.get(name.strip()) for name in match[1].split("||"))), "")

    [step] = (step for step in action["runs"]["steps"] if "run" in step)
    env = {name: re.sub(r"\$\{\{(.*?)\}\}", evaluate, text) for name, text in step["env"].items()}
    return shell(step["run"], dict(env, GITHUB_ACTION_PATH=str(folder)))


def shell(script, env):
    return subprocess.call(["bash", "-eo", "pipefail", "-c", script], env={**os.environ, **env})


system, path = sys.argv[1], Path(sys.argv[2])
document = yaml.safe_load(path.read_text())
if system == "action":
    sys.exit(run_action(document, path.parent, sys.argv[3:]))
sys.exit(shell("\n".join(document["widthlint"]["script"]), {}))
