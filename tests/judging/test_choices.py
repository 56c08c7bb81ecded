"""Every move of one position, and playing along with real cards."""

import json
import random
from collections import Counter

import pytest
from examples import any_endgame, any_rules
from plain_search import Plain

from solistats.engine import Game, InputError, PlayAlong, check, list_variants, replay, solve
from solistats.engine.judging.advice import playouts
from solistats.engine.positions.game import game_at
from solistats.engine.referee.moves import DRAW


def test_each_outcome_is_the_plain_searchs_and_no_way_to_win_is_left_out():
    rng, plain, met = random.Random(0), Plain(1000), Counter()
    for _ in range(80):
        game = game_at(any_endgame(any_rules(rng, lambda _: True), rng, rng.randint(6, 16)))
        answer = solve(game, each_move=True, node_limit=10_000)
        outcomes = {choice.outcome for choice in answer.choices}
        assert game.won or answer.outcome == "unknown" or ("won" in outcomes) == answer.won
        lines = [choice.line for choice in answer.choices]
        assert all([str(move)] in lines for move in game.legal_moves if move._code < DRAW and not game.won)
        for choice in answer.choices:
            assert choice.words and (
                choice.line[-1] not in ("draw", "recycle") or game.rules.rest == "columns"
            )
            after = game.after(*choice.line)._moment
            expected = plain.solve(after)
            if expected.is_unwinnable or after.after(expected.line).won:
                assert choice.outcome == ("unwinnable" if expected.is_unwinnable else "won")
                met[choice.outcome, answer.outcome, len(choice.line) > 1] += 1
    assert len(met) >= 6, met


def test_a_stock_card_is_one_choice(cli):
    choices = json.loads(cli("solve 3 --each-move --format json").stdout)["choices"]
    assert choices[2] == {"line": ["draw", "draw", "7H-7"], "outcome": "won"} and len(choices) == 5
    assert "draw x2 7H-7  keeps the win" in cli("solve 3 --each-move").stdout
    assert solve(3).choices is None and "choices" not in solve(3).as_dict()


def test_unknown_cards_give_chances_on_the_same_guesses():
    choices = solve(Game(3).view(), each_move=True, node_limit=400_000).choices
    assert [str(each) for each in choices] == ["AD-F", "AH-F", "draw"]
    assert all(
        each.outcome is None and each.chance_low <= each.chance <= each.chance_high for each in choices
    )
    once, again = playouts(Game(3).view()._moment, 200_000, [[DRAW], [DRAW]])
    assert once == again and len(set(once)) == 2


def test_check_names_every_move_that_kept_the_win():
    lost = (check(seed, replay(seed, player="greedy").line) for seed in range(12))
    thrown = [judged for judged in lost if judged.lost_at]
    assert any(len(judged.kept) > 1 for judged in thrown)
    for judged in thrown:
        before = judged.start.after(*judged.line[: judged.lost_at - 1])
        choices = solve(before, each_move=True).choices
        assert judged.as_dict()["kept"] == [
            each.line for each in choices if solve(before.after(*each.line)).won
        ]
        assert judged.mistake and all(f"{each} would have kept it" in str(judged) for each in judged.kept)


def shown_by(game, question):
    """What someone with the real cards would answer."""
    words = question.rstrip("?").split()
    if "dealt" in words or "drawn" in question:
        return game.stock[int(next((word for word in words if word.isdigit()), 1)) - 1]
    return None


@pytest.mark.parametrize("rules", list_variants(), ids=lambda rules: rules.variant)
def test_playing_along_shows_what_the_real_game_does(rules):
    game = Game(4, variant=rules)

    def ask(question):
        after, last = game.after(move), question.rstrip("?").split()[-1]
        piles = {"waste": after.waste, "heel": after.heel, "stock": after.stock[:1]}
        return str(
            shown_by(game, question) or (after.columns[int(last) - 1] if last.isdigit() else piles[last])[-1]
        )

    table = PlayAlong(str(game.view()), ask, variant=rules)
    for move in replay(game, player="greedy").line[:60]:
        table.play(move)
        game = game.after(move)
        seen = table.position.view() if isinstance(table.position, Game) else table.position
        assert (seen.score, seen.legal_moves) == (game.score, game.legal_moves)
        assert [cards[-1:] for cards in seen.columns] == [cards[-1:] for cards in game.view().columns]


def test_a_card_that_cannot_be_there_is_asked_for_again():
    answers, questions = iter(["AD", "nine", "3d"]), []
    table = PlayAlong(Game(3).view(), lambda question: questions.append(question) or next(answers))
    table.play("AH f")
    assert str(table.position.columns[1]) == "(3D,)" and questions[1].startswith(
        "A♦ is elsewhere. Which card"
    )
    table.undo()
    with pytest.raises(InputError, match="nothing to take back"):
        table.undo()


def test_play_takes_a_board_with_unknown_cards(cli):
    (cli.folder / "board.txt").write_text(str(Game(3).view()))
    said = cli("play board.txt --node-limit 100000", typed="AH\n3d\nw\nd\n9c\nq\nq\n").stdout
    assert "2: 3D\n" in said and "A♦ home" in said and "The move was not made" in said
