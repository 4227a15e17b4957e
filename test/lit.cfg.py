"""The lit suite. docs/development.md lists its substitutions and features."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

# Programs that some tests need. Each one found is a feature, for `REQUIRES:`.
OPTIONAL_PROGRAMS = [
    "actionlint",
    "check-jsonschema",
    "chromium",
    "emacs",
    "lintrunner",
    "nvcc",
    "nvim",
    "pre-commit",
    "widthlint-clangd",
]


def has_gpu():
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int(0)
    return (
        driver.cuInit(0) == 0
        and driver.cuDeviceGetCount(ctypes.byref(count)) == 0
        and count.value > 0
    )


root = Path(__file__).resolve().parent.parent
build = Path(lit_config.params.get("build", root / "build")).resolve()
if not (build / "test/paths.json").exists():
    lit_config.fatal(f"{build} holds no build; run scripts/test")
paths = json.loads((build / "test/paths.json").read_text())

config.name = "widthlint"
config.test_source_root = str(root / "test")
config.test_exec_root = str(build / "test")
config.suffixes = [".test", ".c", ".cpp", ".cu", ".hip", ".cl", ".py", ".mlir", ".ll"]
config.excludes = ["Inputs", "tools", "fuzz", "lit.cfg.py"]
config.test_format = lit.formats.ShTest(
    execute_external=True,
    preamble_commands=[
        "rm -rf %t %t.cache",
        "export XDG_CACHE_HOME=%t.cache",
    ],
)

search_path = os.pathsep.join(
    [paths["bin"], str(root / "test/tools"), paths["llvm"], os.environ["PATH"]]
    + [str(root / "build/tools/bin"), str(root / "build/venv/bin")]
)
config.environment.update(
    PATH=search_path,
    PYTHONDONTWRITEBYTECODE="1",
    # Tests make git repositories, which must not depend on the user's settings or on this checkout.
    GIT_CONFIG_GLOBAL=os.devnull,
    GIT_CONFIG_NOSYSTEM="1",
    GIT_CEILING_DIRECTORIES=str(build),
)
for role in ("AUTHOR", "COMMITTER"):
    config.environment[f"GIT_{role}_NAME"] = "test"
    config.environment[f"GIT_{role}_EMAIL"] = "test@example.invalid"
for name in (
    "HOME",
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_VISIBLE_DEVICES",
    "ASAN_OPTIONS",
    "UBSAN_OPTIONS",
):
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions += [
    *(
        (tool, f"{root}/build/venv/bin/python {root}/test/tools/{tool}")
        for tool in ("compile-triton", "compare-triton-widths")
    ),
    ("%plugin", f"{paths['lib']}/libwidthlint-tidy.so"),
    ("%python", sys.executable),
    ("%root", str(root)),
    ("%build", str(build)),
]

config.available_features.update(
    program for program in OPTIONAL_PROGRAMS if shutil.which(program, path=search_path)
)
if any((root / "build/venv").glob("lib/*/site-packages/triton")):
    config.available_features.add("triton")
if "ASAN_OPTIONS" in os.environ:
    config.available_features.add("asan")
if (root / "build/headers/conda-meta").exists():
    config.available_features.add("library-headers")
if has_gpu():
    config.available_features.add("gpu")
    if subprocess.run(["python3", "-c", "import pytest, torch, triton"]).returncode == 0:
        config.available_features.add("torch")

if lit_config.maxIndividualTestTimeIsSupported[0]:
    lit_config.maxIndividualTestTime = 600
