"""Writes a wheel whose `widthlint` runs the one on PATH. A real one takes minutes to build."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

program = shutil.which("widthlint")
version = subprocess.check_output([program, "--version"], text=True).split()[1]
name = f"widthlint-{version}"
folder = Path(sys.argv[1])
folder.mkdir(parents=True)
files = {
    f"{name}.data/scripts/widthlint": f'#!/bin/sh\nexec "{program}" "$@"\n',
    f"{name}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: widthlint\nVersion: {version}\n",
    f"{name}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n",
    f"{name}.dist-info/RECORD": "",
}
with zipfile.ZipFile(folder / f"{name}-py3-none-any.whl", "w") as wheel:
    for path, text in files.items():
        entry = zipfile.ZipInfo(path)
        entry.external_attr = 0o100755 << 16
        wheel.writestr(entry, text)
