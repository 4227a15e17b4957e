"""Tests of large tensors in little memory: see `widthlint.testing` and `widthlint.sparse`."""

from pathlib import Path


def get_include() -> str:
    """The folder that holds <widthlint/slices.h> and <widthlint/sparse.h>, for C++ tests."""
    return str(Path(__file__).parent / "include")
