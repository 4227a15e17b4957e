"""Pages that are mapped repeatedly must neither hide a wrap nor fake one.

The kernels here copy one element of each row by its address, so they run on either device.
"""

import sys
import unittest

from widthlint import sparse
from widthlint.testing import assert_ends_are_used, assert_slices_match

PITCH = 2**19
ROWS = 2**32 // PITCH + 1
DEVICE = sys.argv[-1]


def move(to, at, source, offset):
    to.write_memory(at, source.read_memory(offset, offset + 1))


def copy(data, rows, read=lambda at: at, write=lambda at: at):
    source = data.input(rows, PITCH, dtype="float32")
    result = data.output(rows, PITCH, dtype="float32")
    for at in range(0, rows * PITCH, PITCH):
        move(result, write(at), source, read(at))


def wraps_on_read(data, rows):
    copy(data, rows, read=lambda at: at % 2**32)


def wraps_on_write(data, rows):
    copy(data, rows, write=lambda at: at % 2**32)


def wraps_into_shared_pages(data, rows):
    copy(data, rows, read=lambda at: at if at < 2**32 else at - 2**31)


def swaps_in_place(data, rows):
    """Right, but each shared page is swapped thousands of times."""
    x = data.input(rows, PITCH, dtype="float32")
    for at in range(0, rows * PITCH, PITCH):
        pair = x.read_memory(at, at + 2)
        x.write_memory(at, pair[4:] + pair[:4])


def rotates_a_temporary(data, rows):
    """Right, but it keeps the first rows in the middle of a buffer, where pages are shared."""
    source = data.input(rows, PITCH, dtype="float32")
    result = data.output(rows, dtype="float32")
    temporary = sparse.allocate(4 * rows * PITCH)
    slots = [temporary + 4 * PITCH * ((row + rows // 2) % rows) for row in range(rows)]
    for row, slot in enumerate(slots):
        sparse.write(slot, source.read_memory(row * PITCH, row * PITCH + 1))
    for row, slot in enumerate(slots):
        result.write_memory(row, sparse.read(slot, 4))
    sparse.free(temporary)


def writes_a_constant(data, rows):
    result = data.output(rows, dtype="float32")
    result.write_memory(0, bytes(4 * rows))


def takes_the_last(data, rows, read=lambda at: at):
    source = data.input(rows, PITCH, dtype="float32")
    result = data.output(1, dtype="float32")
    move(result, 0, source, read((rows - 1) * PITCH))


def takes_the_first(data, rows):
    takes_the_last(data, rows, read=lambda at: at % 2**32)


class Aliasing(unittest.TestCase):
    def test_without_own_pages_a_wrap_is_hidden(self):
        sparse.open_device(DEVICE)
        for own, is_hidden in ([], True), ([(0, 0), (1, 1)], False):
            sparse.take_usage()
            with sparse.layout(own):
                buffer = sparse.allocate(2**34 + 2**23)
            sparse.write(buffer + 2**34 + 2**23 - 1, b"x")
            self.assertEqual(sparse.read(buffer + 2**23 - 1, 1) == b"x", is_hidden)
            self.assertLess(sparse.take_usage().peak_bytes, 32 << 20)
            sparse.free(buffer)

    def test_a_wrapped_read_shows(self):
        with self.assertRaisesRegex(AssertionError, f"slice {ROWS - 1} of tensor 2 holds"):
            assert_slices_match(wraps_on_read, ROWS, device=DEVICE)

    def test_a_wrapped_write_shows(self):
        with self.assertRaisesRegex(AssertionError, f"slice {ROWS - 1} .* was never written"):
            assert_slices_match(wraps_on_write, ROWS, device=DEVICE)

    def test_a_read_from_shared_pages_does_not_pass(self):
        with self.assertRaisesRegex(ValueError, "wrong values.*use real_memory"):
            assert_slices_match(wraps_into_shared_pages, ROWS, device=DEVICE)

    def test_the_control_passes(self):
        assert_slices_match(wraps_on_read, ROWS - 1, device=DEVICE)

    def test_work_in_place_is_no_wrap(self):
        assert_slices_match(swaps_in_place, ROWS, device=DEVICE)

    def test_a_clobbered_temporary_is_no_wrap(self):
        with self.assertRaisesRegex(ValueError, "shared pages"):
            assert_slices_match(rotates_a_temporary, 32, device=DEVICE)
        assert_slices_match(rotates_a_temporary, 32, device=DEVICE, real_memory=True)

    def test_a_comparison_that_cannot_fail_is_refused(self):
        with self.assertRaisesRegex(ValueError, "no output tells one slice from another"):
            assert_slices_match(writes_a_constant, ROWS, device=DEVICE)

    def test_the_end_of_an_input_is_watched(self):
        assert_ends_are_used(takes_the_last, ROWS, device=DEVICE)
        with self.assertRaisesRegex(AssertionError, "never reads the end of tensor 1"):
            assert_ends_are_used(takes_the_first, ROWS, device=DEVICE)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
