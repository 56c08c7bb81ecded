"""A user's own list of deals: one a line, or a column of a CSV, JSON Lines or Parquet file."""

from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from solistats.engine.errors import InputError, located, notes
from solistats.engine.files import decode, open_file, read_limited
from solistats.engine.formats.boards.board_deal import BoardDeal
from solistats.engine.formats.deck_strings import SeparateNames, deal_of_deck
from solistats.engine.formats.packs import deck_under
from solistats.engine.formats.parsed_deals import ParsedDeal
from solistats.engine.formats.programs.numberings import NUMBERINGS
from solistats.engine.formats.reading import LARGEST_BOARD_MB, parse_deal
from solistats.engine.formats.tables.list_entries import (
    LARGEST_LIST_MB,
    MOST_LISTED,
    check_length,
    named_column,
    parse_entry,
)
from solistats.engine.formats.tables.list_files import ListFile
from solistats.engine.formats.tables.packed import NO_SEED, Packed, quick_deck, quick_double_deck
from solistats.engine.options import from_pandas
from solistats.engine.results.columns import ALL_COLUMNS
from solistats.engine.results.foreign.arrow_tables import check_distinct
from solistats.engine.results.foreign.cells import plain_cell
from solistats.engine.results.foreign.table_reader import is_named, our_name
from solistats.engine.results.reviews import RULE_COLUMNS
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.rule_sets import RuleChoice
from solistats.engine.rules.rules import Rules

_RULES = (*RULE_COLUMNS, "rules")
_PLAYED = set(ALL_COLUMNS.names) - {"seed"}
_MOST_NOTES = 5
_QUIET_SECONDS = 0.5  # a shorter read shows no progress


def read_list(
    path: Path,
    column: str | None = None,
    numbering: str | None = None,
    progress: bool = False,
    choice: RuleChoice | None = None,
) -> Packed:
    """Read a file of deals. Rules that `choice` leaves open are taken from the deals, which must agree."""
    with located(str(path)), open_file(path, LARGEST_LIST_MB, "a list of deals") as file:
        choice = choice or RuleChoice()
        try:
            listed = ListFile(file, column)
            others = _other_columns(listed.names, listed.place, listed.columns, choice)
            deals = _pack(listed, listed.unit, path.name, numbering, progress, choice)
        except InputError:
            if not (board := _lone_board(file)):
                raise
            return _pack([(1, board)], "deal", path.name, None, progress, choice)
    listed.skipped.report(path, "a title, comment, total or empty row")
    if listed.names[1:] and not numbering and (deals.seeds != NO_SEED).any():
        notes.warning(
            "Note: %s: read the column %r, and took its numbers as solistats' seeds; "
            "if they are another program's, give --numbering.",
            path,
            listed.names[listed.place],
        )
    return replace(deals, others=others)


def _other_columns(
    names: list[str], deals: int, read: Callable[[list[int]], pa.Table], choice: RuleChoice
) -> pa.Table | None:
    """Give a table's rule columns to `choice`, and return the rest, apart from the column of `deals`.

    If the table is itself results, the columns that say how its games went are left out.
    """
    ours = {place: our_name(name) for place, name in enumerate(names) if place != deals and is_named(name)}
    if rule_places := [place for place, name in ours.items() if name in _RULES]:
        check_distinct(rule_names := [ours[place] for place in rule_places])
        columns = (_as_text(cells) for cells in read(rule_places).columns)
        rows = pa.table(list(columns), rule_names).group_by(rule_names, use_threads=False).aggregate([])
        choice.follow([_rule_cells(row) for row in rows.to_pylist()])
    is_results = {"variant", "player"} <= set(ours.values()) and not {"outcome", "won"}.isdisjoint(
        ours.values()
    )
    left_out = {*_RULES, *(_PLAYED if is_results else ())}
    places = [place for place, name in ours.items() if name not in left_out]
    return read(places) if places else None


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        return cells.cast(pa.string())
    except pa.ArrowException:
        raise InputError(f"a column of rules cannot hold {cells.type}") from None


def _rule_cells(row: dict[str, Any]) -> dict[str, Any]:
    """A row's rules as plain values. As in a log, a blank `passes` is unlimited only beside `rules`."""
    cells = {name: plain_cell(name, cell) for name, cell in row.items()}
    if all(cells.get(name) is not None for name in _RULES if name != "passes"):
        return {"variant": cells["variant"], "rules": Rules.from_columns({"passes": None} | cells)}
    if str(row.get("passes")).strip().lower() in ("unlimited", "inf"):
        cells["passes"] = "unlimited"
    return {name: cell for name, cell in cells.items() if cell is not None and name != "rules"}


def _frame_columns(frame: Any, places: list[int]) -> pa.Table:
    """Some columns of a DataFrame. One that Arrow has no type for, such as a mixed one, becomes text."""
    columns = []
    for place in places:
        try:
            columns.append(pa.array(frame.iloc[:, place], from_pandas=True))
        except (pa.ArrowException, OverflowError, TypeError):
            columns.append(pa.array(frame.iloc[:, place].astype("string"), pa.string()))
    return pa.table(columns, [str(frame.columns[place]) for place in places])


def _lone_board(file: BinaryIO) -> str | None:
    """The file's text, if it is no list but one board or save."""
    file.seek(0)
    with suppress(InputError):
        text = decode(read_limited(file, LARGEST_BOARD_MB, "a board"))
        parsed = parse_deal(text)
        is_in_rows = isinstance(parsed, SeparateNames) and parsed.as_board
        return text if isinstance(parsed, BoardDeal) or is_in_rows else None
    return None


def read_values(
    values: Any,
    column: str | None = None,
    numbering: str | None = None,
    progress: bool = False,
    choice: RuleChoice | None = None,
) -> Packed:
    """Read deals that are given in Python: a list, a column, or a DataFrame that has such a column."""
    choice, others = choice or RuleChoice(), None
    with located("the list of deals"):
        if hasattr(values, "iterrows"):
            names = list(map(str, values.columns))
            place = named_column(names, column)
            others = _other_columns(names, place, partial(_frame_columns, values), choice)
            values = values.iloc[:, place]
        listed = list(islice(values, MOST_LISTED + 1))
        check_length(len(listed))
        entries = enumerate(map(from_pandas, listed), 1)
        return replace(_pack(entries, "deal", "list", numbering, progress, choice), others=others)


def _pack(
    entries: Iterable[tuple[int, Any]],
    unit: str,
    name: str,
    numbering: str | None,
    progress: bool,
    choice: RuleChoice,
) -> Packed:
    decks, seeds, places = bytearray(), array("q"), array("q")
    numbers: list[str | None] = []
    remarks: dict[str | None, None] = {}
    hidden = None if progress else True
    with tqdm(
        entries, f"Reading {name}", unit=" deals", leave=False, delay=_QUIET_SECONDS, disable=hidden
    ) as shown:
        for place, entry in shown:
            check_length(len(places) + 1)
            try:
                cards, seed, number = _read_entry(entry, numbering, choice, remarks)
            except InputError as error:
                raise InputError(f"{unit} {place}: {error}") from None
            decks += cards
            seeds.append(seed)
            places.append(place)
            numbers.append(number)
    if not places:
        raise InputError("it lists no deals")
    for remark in islice(filter(None, remarks), _MOST_NOTES):
        notes.warning("Note: %s: %s.", name, remark)
    return Packed(
        name,
        np.frombuffer(decks, np.int8).reshape(len(places), -1),
        np.asarray(seeds),
        np.asarray(places),
        numbers,
    )


def _read_entry(
    value: Any, numbering: str | None, choice: RuleChoice, remarks: dict[str | None, None]
) -> tuple[bytes, int, str | None]:
    """An entry's deck, seed and deal number. The game that `solve` would give it must suit `choice`."""
    entry = "" if value is None else str(value)
    usual, program = (
        (NUMBERINGS[numbering].variant, NUMBERINGS[numbering].program) if numbering else (None, None)
    )
    if cards := quick_deck(entry):
        for rules in choice.admit(usual, None, program):
            if rules.decks > 1:
                deck_under(np.frombuffer(cards, np.int8), rules)  # refuses it
        return cards, NO_SEED, None
    if not numbering and len(entry) < 20 and entry.isascii() and entry.isdigit():
        return _seeded(int(entry), choice.admit()[0]), int(entry), None
    deck = quick_double_deck(entry)
    parsed = parse_entry(entry, numbering) if deck is None else deal_of_deck(deck)
    if isinstance(its_rules := getattr(value, "rules", None), Rules):  # a Game
        rule_sets = choice.admit(its_rules)
    else:
        own, guess = parsed.own_game() if choice.is_open else (None, None)
        rule_sets = choice.admit(
            own or usual, parsed.draw, parsed.program if parsed.number else program or parsed.program
        )
        remarks[guess] = None
    if source := parsed.numbering:
        source.check_one_deck(rule_sets)
        remarks |= dict.fromkeys(map(source.note, rule_sets))
    if parsed.seed is not None:
        return _seeded(parsed.seed, rule_sets[0]), parsed.seed, None
    for rules in [max(rule_sets, key=lambda rules: rules.suits)] if parsed.numbering else rule_sets:
        dealt = parsed.under(rules)
        if dealt.deck is None:
            raise InputError(
                f"a whole deal of {rules.variant} before its first move is needed here, "
                "not another layout, a game in progress or one with ??"
            )
    is_as_given = type(parsed) is ParsedDeal  # a plain deck keeps all its suits; a rule set may use fewer
    return (parsed if is_as_given else dealt).whole_deck().tobytes(), NO_SEED, parsed.number


def _seeded(seed: int, rules: Rules) -> bytes:
    """A seed's deck as a list stores it. A single pack keeps all four suits, even if the game has fewer."""
    return seeded_deck(seed, rules if rules.decks > 1 else None).tobytes()
