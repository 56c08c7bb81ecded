"""Finding the row that a file holds for one deal."""

from solistats.engine.errors import InputError
from solistats.engine.formats.programs.numberings import NUMBERINGS
from solistats.engine.formats.row_deals import Row
from solistats.engine.options import FilePath, file_path
from solistats.engine.positions.game import AnyDeal, take_deal
from solistats.engine.results.foreign.foreign_file import ForeignFile, check_held
from solistats.engine.results.selection import Selection, first_row
from solistats.engine.results.store import AnyRows, Results, open_rows
from solistats.engine.rules.decks import deck_text


def find_row(
    file: FilePath, deal: AnyDeal, selection: Selection, any_player: bool = False
) -> tuple[Row, int | None]:
    """Return a deal's row, and the file's node limit if known. `deal` may be the row's `source` value."""
    rows = open_rows(file_path("the results file", file))
    combination = selection.one_in(rows, any_player)
    if isinstance(rows, ForeignFile):
        check_held([] if "seed" in rows.columns else ["deck"], rows.columns, rows.path)
        if row := _row_for(deal, rows, combination, by_source="deck" in rows.columns):
            return {"rules": rows.combinations[combination].rules.described} | row, None
        raise InputError(f"{rows.path} has no row for {deal!s:.40}")
    source = rows.provenance.source
    if source in NUMBERINGS and str(deal).isdigit():
        deal = f"{source}:{deal}"
    if row := _row_for(deal, rows, combination, by_source=source != "seeds"):
        return row, rows.provenance.node_limit
    raise InputError(f"{rows.path} has no row for {deal!s:.40}; it has {_deals_in(rows, combination)}")


def _row_for(deal: AnyDeal, rows: AnyRows, combination: int, *, by_source: bool) -> Row | None:
    if by_source and (row := first_row(rows, combination, "source", str(deal))):
        return row
    parsed, _ = take_deal(deal, rows.combinations[combination].rules, None, None, None)
    deck = deck_text(parsed.whole_deck())
    if "deck" in rows.columns or parsed.seed is None:
        return first_row(rows, combination, "deck", deck)
    row = first_row(rows, combination, "seed", parsed.seed)
    return row and row | {"deck": deck}


def _deals_in(results: Results, combination: int) -> str:
    made = results.provenance
    if made.source not in ("seeds", *NUMBERINGS) and results.deals:
        return f"a list of deals, such as {next(results.read(combination))['source'][0]}"
    return f"{made.source} {made.first} to {made.first + results.deals - 1}"
