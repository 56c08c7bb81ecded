import json

import model
import pytest
from examples import as_table, replay_in_model

from solistats.engine import Game, check, explain, solve
from solistats.engine.explaining.changes import changes_of_rule, swaps
from solistats.engine.rules.decks import seeded_deck
from solistats.engine.rules.variants import find_variant


def is_won_by_a_replayed_line(game):
    end = replay_in_model(game.rules, as_table(game._moment), solve(game).line)
    return model.is_won(end, game.rules)


@pytest.mark.parametrize(
    ("variant", "seeds"),
    [
        ("klondike", range(12)),
        ("whitehead", [4]),
        ("vegas", range(3)),
        ("bakers-game", [2]),
        ("raglan", range(6)),
        ("canfield", range(12)),
        ("pyramid", range(5)),
        ("golf", range(3)),
        ("black-hole", [5]),
    ],
)
def test_every_swap_and_change_of_rule_is_won_by_a_replayed_line(variant, seeds):
    checked = 0
    for seed in seeds:
        found, deck = explain(seed, variant=variant), solve(seed, variant=variant).as_dict()["deck"]
        assert found.outcome == solve(seed, variant=variant).outcome
        for setting in found.rule_changes:
            assert is_won_by_a_replayed_line(Game(seed, variant=variant, set=setting))
        for swap in found.swaps:
            moved = [
                deck[at : at + 2] for at in range(0, 104, 2) if deck[at : at + 2] != swap.deck[at : at + 2]
            ]
            assert sorted(moved) == sorted(swap.cards)
            assert is_won_by_a_replayed_line(Game(swap.deck, variant=variant))
        checked += len(found.rule_changes) + len(found.swaps)
    assert checked


@pytest.mark.parametrize(
    ("variant", "count"),
    [("klondike", 44), ("raglan", 33), ("canfield", 45), ("pyramid", 65), ("forty-thieves", 93)],
)
def test_a_swap_exchanges_two_cards_that_are_dealt_one_on_the_other(variant, count):
    rules = find_variant(variant)
    board, found = Game(1, variant=variant)._board, list(swaps(rules, seeded_deck(1, rules)))
    assert count - 2 * rules.has_copies <= len(found) <= count
    for swap in found:
        before, after = ([*each.columns, each.heel, each.stock] for each in (board, swap.game.board))
        (first, second) = swap.cards
        assert [before[each.column][each.row] for each in swap.cards] == [first.card, second.card]
        assert [after[each.column][each.row] for each in swap.cards] == [second.card, first.card]


def test_the_command_explains_a_loss_and_says_when_there_is_none(cli):
    found = json.loads(cli("explain 4 --variant whitehead --format json").stdout)
    assert list(found) == ["outcome", "knot", "rule_changes", "swaps", "words"]
    assert (found["outcome"], found["knot"], found["swaps"][0]["cards"]) == ("unwinnable", None, ["JC", "2D"])
    assert "Outcome: won" in cli(f"solve {found['swaps'][0]['deck']} --variant whitehead").stdout
    assert found["words"] in cli("explain 4 --variant whitehead").stdout
    assert "This deal can be won" in cli("explain 3").stdout
    (cli.folder / "board.txt").write_text(str(Game(3).view()))
    assert "every card must be known" in cli.refusal("explain board.txt")


def test_nothing_is_claimed_beyond_what_was_searched():
    assert explain(3, node_limit=5).as_dict() == {
        "outcome": "unknown",
        "knot": None,
        "rule_changes": [],
        "swaps": [],
        "words": "This deal was not proved won or lost in 5 states.",
    }
    words = explain(39, node_limit=5).words
    assert "still lost" not in words and "gives a win" not in words and "not settled in 5 states" in words
    assert "None of the 44 swaps of two neighbouring cards gives a win." in explain(39).words
    assert "no simple reason was found" in explain(1, variant="scorpion").words


def test_a_game_in_progress_has_no_swaps():
    found = explain(Game(0).after("draw"))
    assert (found.rule_changes, found.swaps) == (["draw=1", "gap=any"], [])
    assert found.words.startswith("This position cannot be won.") and "swap" not in found.words


def test_solve_and_check_end_a_lost_deal_with_its_reason(cli):
    knot = "The 7♣ and the 7♠ can never move, because they cover the cards that they need: 3♣, 3♠, 8♦ and 8♥."
    assert cli("solve 39").stdout.splitlines()[-1] == str(check(39, "draw")).splitlines()[-1] == knot
    assert solve(0).as_dict()["why_lost"] == "It could be won at draw 1."
    assert solve(4, variant="whitehead").why_lost.cards == ["JC", "2D"]
    assert solve(3).why_lost is None and "why_lost" not in solve(3).as_dict()


def test_a_game_with_no_tableau_is_not_offered_the_rule_of_clearing_only_that():
    game = Game(0, variant={"goal": "pairs", "columns": [0, 0, 0], "clear_stock": True, "passes": 1})
    assert [each.setting for each in changes_of_rule(game._moment)] == ["passes=2"]
