"""Runs the GoogleTest program, built from this folder, as part of the lit suite."""

from pathlib import Path

import lit.formats

root = Path(__file__).resolve().parents[2]
build = Path(lit_config.params.get("build", root / "build")).resolve()

config.name = "widthlint-unit"
config.test_source_root = config.test_exec_root = str(build / "test/unit")
config.test_format = lit.formats.GoogleTest(".", "-unit-tests")
