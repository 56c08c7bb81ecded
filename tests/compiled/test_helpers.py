"""What compiled code may do with a helper."""

import gc
import runpy
import signal

import numba
import numpy as np
import pytest
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

from solistats.engine.compiled import disk, helper, inlined, kernel, linking, new_box, record_type
from solistats.engine.compiled.fingerprint import fingerprint
from solistats.engine.compiled.helpers import CompileError, teach_numba
from solistats.engine.referee.position import LARGE_POSITION, POSITION
from solistats.engine.referee.sizes import large_only

SMALL = record_type(byte=np.int8, unsigned=np.uint8, short=np.int16, word=np.int32)


@helper
def difference(left, right=1):
    return left - right


@inlined
def with_byte(box):
    return box[0], box[0].byte


@helper
def refuse(number):
    if number:
        raise ValueError("refused")


def test_small_integers_and_literals_are_widened():
    @helper
    def widths(one, pair):
        return difference(one, pair[0]), difference(right=pair[1], left=one), difference(one)

    @kernel
    def run(box):
        small = box[0]
        return widths(small.unsigned, (small.byte, 7)), widths(2, (small.short, small.word))

    box = new_box(SMALL)
    box[0] = (-1, 200, 300, 70_000)
    assert run(box) == ((201, 193, 199), (-298, -69_998, 1))
    teach_numba()  # a kernel that came from the cache has not
    (typing := cpu_target.typing_context).refresh()
    call = typing.resolve_function_type(
        typing.resolve_value_type(difference), (numba.uint8, numba.types.literal(3)), {}
    )
    assert call.args == (numba.int64, numba.int64)


def test_a_record_is_returned_by_address():
    @kernel
    def run(box):
        small, byte = with_byte(box)
        small.word = byte + 5

    run(box := new_box(SMALL))
    assert box[0].word == 5


def test_a_helper_can_be_passed_and_can_raise():
    @helper
    def apply(function, number):
        function(number)

    @kernel
    def run(number):
        apply(difference, number)
        apply(refuse, number)

    run(0)
    with pytest.raises(ValueError, match="refused"):
        run(1)


def test_indexing_gives_what_python_gives():
    @helper
    def shuffle(fields, index, strided, maybe):
        fields.row[index] = fields.row[-1] + fields.grid[index, 1] + fields.grid[1][index] + strided[index]
        fields.row[-2], fields.row[0] = len(fields.row), fields.row[1:][index]
        fields.grid[0, -1] = maybe[index]
        fields.smalls[index].byte = -3
        fields.smalls[0] = fields.smalls[index]

    def run(box, index, numbers):
        shuffle(box[0], index, numbers[::2], numbers if index else None)

    kind = record_type(row=(np.int16, 5), grid=(np.int8, (2, 3)), smalls=(SMALL, 2))
    compiled, plain = new_box(kind), new_box(kind)
    for box, function in ((compiled, kernel(run)), (plain, run)):
        box["row"], box["grid"] = [10, 20, 30, 40, -50], [[1, 2, 3], [4, 5, 6]]
        function(box.view(np.recarray), np.int8(1), np.arange(7, 13))
    assert compiled == plain and plain["row"].tolist() == [[30, -31, 30, 5, -50]]


def test_min_and_max_give_what_python_gives():
    def run(box, large):
        small = box[0]
        signed = min(small.byte, large), max(small.byte, small.short, 0), min(large, 5, -large)
        return signed, max(small.unsigned, small.byte), max(small.byte, 0.5), min((3, large))

    box = new_box(SMALL)
    box[0] = (-1, 200, 300, 0)
    assert kernel(run)(box, 2**40) == run(box, 2**40) == ((-1, 300, -(2**40)), 200, 0.5, 3)


def test_a_type_that_widens_late_in_a_loop_reaches_its_start():
    @kernel
    def run(rounds):
        first = second = third = 0
        for _ in range(rounds):
            first, second, third = second + 1, third + 1, third + 0.5
        return first

    assert run(3) == 2.5


def test_try_is_refused():
    @helper
    def careful(number):
        try:
            refuse(number)
        except Exception:
            return 0
        return 1

    with pytest.raises(CompileError, match="must not use `try`"):
        kernel(lambda number: careful(number))(1)


def test_a_mistake_is_reported_in_the_helper_that_makes_it():
    @helper
    def mistaken(number):
        return number.colour

    with pytest.raises(CompileError, match=r"(?s)^in \S+mistaken: .*colour"):
        kernel(lambda number: mistaken(number))(1)
    assert gc.isenabled()


def test_recursion_is_refused():
    @helper
    def endless(number):
        return endless(number)

    with pytest.raises(TypeError, match="must not recurse"):
        kernel(lambda number: endless(number))(1)


def test_a_fingerprint_covers_the_contents_of_tables():
    def reader(table):
        return lambda: table[0]

    tables = [np.zeros(5000), np.zeros(5000), np.zeros(5000)]
    tables[2][2500] = 1
    one, same, other = (fingerprint(reader(table)) for table in tables)
    assert one == same != other


def test_ctrl_c_waits_for_the_machine_code_and_is_not_lost(monkeypatch):
    finish, finished = JITCodeLibrary._finalize_specific, []

    def interrupted(library):
        if "doubled" in library.name:
            signal.raise_signal(signal.SIGINT)
        finish(library)
        finished.append(library.name)

    @kernel
    def doubled(number):
        return 2 * number

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(disk, "load", lambda name: None)
        patch.setattr(JITCodeLibrary, "_finalize_specific", interrupted)
        doubled(1)
    assert "doubled" in finished[-1]
    assert doubled(2) == 4


def test_other_users_of_numba_are_left_alone():
    assert kernel(lambda number: difference(number))(3) == 2
    assert numba.njit(lambda size: np.array([2 * each for each in range(size)]).sum())(4) == 12


def test_a_private_name_that_numba_drops_is_missed_loudly(monkeypatch):
    for owner in JITCodeLibrary.__mro__:
        if "_finalize_specific" in vars(owner):
            monkeypatch.delattr(owner, "_finalize_specific")
    with pytest.raises(ImportError, match="overrides _finalize_specific"):
        runpy.run_path(linking.__file__)


def test_a_helper_for_large_positions_is_never_compiled_for_small_ones():
    @large_only
    def first_cleared(position):
        return position.cleared[0]  # a small position has no such field

    ask = kernel(lambda box: first_cleared(box[0]))
    (large := new_box(LARGE_POSITION))["cleared"] = 7
    assert [ask(new_box(POSITION)), ask(large)] == [0, 7]
