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
        if "_optimize_functions" in vars(owner):
            monkeypatch.delattr(owner, "_optimize_functions")
    with pytest.raises(ImportError, match="overrides _optimize_functions"):
        runpy.run_path(linking.__file__)


def test_a_helper_for_large_positions_is_never_compiled_for_small_ones():
    @large_only
    def first_cleared(position):
        return position.cleared[0]  # a small position has no such field

    ask = kernel(lambda box: first_cleared(box[0]))
    (large := new_box(LARGE_POSITION))["cleared"] = 7
    assert [ask(new_box(POSITION)), ask(large)] == [0, 7]
