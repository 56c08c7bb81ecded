"""A log of people's games: judging it, going on after a kill, and summing it up."""

import csv
import json
import sqlite3
from contextlib import closing, suppress
from types import SimpleNamespace

import pandas as pd
import pyarrow.parquet as pq
import pytest
from test_long_runs import forked, wait_until

from solistats import analysis
from solistats.analysis import plots
from solistats.engine import Game, InputError, check, check_log, deal, replay, simulate, solve
from solistats.engine.judging.stored.logged_games import Examiner, LoggedGame
from solistats.engine.players.registry import BUILT_IN
from solistats.engine.results import journal
from solistats.engine.results import journal_records as records
from solistats.engine.results.player_names import BUILT_IN_NAMES
from solistats.engine.results.reviews import GRADES

QUICK = {"workers": 1, "progress": False, "node_limit": 200_000}


def games(count):
    """Several people play each deal."""
    for number in range(count):
        line = replay(
            seed := number % 20, player=f"{'casual' if number % 3 else 'greedy'}(seed={number})"
        ).line
        yield {
            "user": f"={number % 4}",
            "deal": seed,
            "moves": " ".join(line[: 9 if number % 7 == 0 else None]),
            "score": number,
        }


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding=dialect.pop("encoding", "utf-8")) as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(scope="module")
def logged():
    return [
        *games(80),
        {"user": "ann", "deal": "what", "moves": "draw", "score": 0},
        {"user": "ann", "deal": 3, "moves": "AD-F KS-F", "score": 0},
    ]


@pytest.fixture(scope="module")
def checked(logged, tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    return check_log(
        write_csv(folder / "log.csv", logged), out=folder / "checked.parquet", grade=True, **QUICK
    )


def test_each_row_is_judged_as_check_judges_it(logged, checked):
    rows = pq.read_table(checked).to_pylist()
    assert [(row["user"], row["logged_score"]) for row in rows] == [
        (each["user"], each["score"]) for each in logged
    ]
    for game, row in zip(logged[:80], rows, strict=False):
        judged = check(game["deal"], game["moves"], node_limit=200_000).as_dict()
        assert {key: row[key] for key in judged} == judged | {"line": " ".join(judged["line"])}
        assert (row["seed"], row["deck"]) == (game["deal"], deal(game["deal"], format="deck"))
        assert (row["grade"] is None) == (row["lost_at"] == 0)
    assert [(row["outcome"], row["illegal_at"]) for row in rows[80:]] == [(None, None), (None, 2)]
    assert "what" in rows[80]["reason"] and "not a legal move" in rows[81]["reason"]


def test_every_game_counts(checked, logged):
    wins = sum(Game(each["deal"]).after(*each["moves"].split()).won for each in logged[:80])
    for results in (checked, pd.read_parquet(checked)):
        assert analysis.summarize(results)[["deals", "wins"]].values.tolist() == [[80, wins]]
    assert list(analysis.summarize(checked, by="user")["deals"]) == [20] * 4
    assert analysis.summarize(checked, by="mistake")["deals"].sum() == 80
    grades = list(analysis.summarize(checked, by="grade")["grade"].dropna())
    assert len(grades) > 2 and grades == [each for each in GRADES if each in grades]
    assert set(BUILT_IN_NAMES) == set(BUILT_IN)  # their rows do count once


def test_the_review_counts_by_hand(checked):
    rows = pd.read_parquet(checked).dropna(subset="outcome")
    found = analysis.review(checked).set_index(["topic", "value"])["games"]
    lost = rows[~rows["won"].astype(bool)]
    assert dict(found["losses"]) == {
        "never winnable": sum(lost["lost_at"] == 0),
        "thrown away": sum(lost["lost_at"] > 0),
        "given up": sum(lost["winnable"].astype(bool)),
    }
    assert dict(found["mistakes"]) == dict(rows["mistake"].value_counts()) and found["losses"].all()
    assert found["turning-points", "in moves 21 to 40"] == sum(lost["lost_at"].between(21, 40))
    assert found["grades", "easy"] == sum(rows["won"][rows["grade"] == "easy"]) and found["rows", "bad"] == 2


def test_the_summary_the_plots_and_the_report_tell_of_losses(cli, checked):
    simulate(deals=2, workers=1, out=cli.folder / "run.parquet")
    said = cli("summarize run.parquet", checked)
    assert "thrown away" in said.stdout and not said.stderr
    assert "of no log" in cli.refusal("plot losses run.parquet")
    for plot in (plots.losses, plots.turning_points, plots.mistakes, plots.grades):
        assert len(plot(checked).axes[0].patches) > 1
    page = analysis.report(checked)
    assert page.count("<figure>") > 6 and "never winnable" in page and "check --from" in page


def test_each_form_of_a_log_gives_the_same_rows(logged, checked, tmp_path):
    some = logged[:4]
    shouted = [{name.upper(): cell for name, cell in each.items()} for each in some]
    write_csv(tmp_path / "excel.csv", shouted, delimiter=";", encoding="utf-16")
    lines = (json.dumps(each | {"moves": each["moves"].split()}) for each in some)
    (tmp_path / "log.jsonl").write_text("\ufeff# games\n" + ",\r\n\r\n".join(lines), encoding="utf-8")
    pd.DataFrame(some).rename(columns={"deal": "seed"}).to_parquet(tmp_path / "log.parquet")
    columns = ["deck", "line", "lost_at", "mistake"]
    for name in ("excel.csv", "log.jsonl", "log.parquet"):
        out = check_log(tmp_path / name, out=tmp_path / "out.parquet", overwrite=True, **QUICK)
        assert pq.read_table(out, columns=columns) == pq.read_table(checked, columns=columns)[:4]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({"deal": "ms-freecell:5", "moves": "2h 2h 7a 7h"}, {"variant": "freecell", "notation": "standard"}),
        ({"seed": "3.0", "moves": None, "draw": "1", "passes": "3"}, {"draw": 1, "passes": 3, "moves": 0}),
        ({"seed": 3, "moves": "draw", "variant": "Vegas", "passes": "unlimited"}, {"passes": None}),
        ({"deal": "", "deck": deal(3, format="deck"), "moves": "AD f"}, {"line": "AD-F", "seed": None}),
        ({"deal": __file__, "moves": ""}, {"legal": False}),
        ({"deal": 3, "moves": __file__}, {"legal": False}),
        ({"deal": 3, "moves": "", "variant": "rules.toml"}, {"legal": False}),
        ({"deal": 3, "moves": "", "draw": "many"}, {"legal": False}),
        ({"deal": None, "moves": "draw"}, {"reason": "the row has no deal"}),
    ],
)
def test_a_row_brings_its_own_rules_and_names_no_file(entry, expected):
    row = Examiner(None, None, None, None, {}, 10_000, None, False, None)(LoggedGame(entry))
    assert {key: row[key] for key in expected} == expected and bool(row["reason"]) != row["legal"]


def test_a_broken_line_keeps_its_place(cli):
    (cli.folder / "log.csv").write_text("deal,moves\n3,AD-F, draw\n3,AD-F\n")
    (cli.folder / "log.jsonl").write_text('{"deal": 3, "mov\n{"deal": 3, "moves": "AD-F"}\n')
    for name, cause in (("log.csv", "double quotes"), ("log.jsonl", "not a JSON object")):
        assert "1 of 2" in cli(f"check --from {name} --overwrite --workers 1").stdout
        first, second = pd.read_parquet(cli.folder / "results/log-checked.parquet").itertuples()
        assert cause in first.reason and second.line == "AD-F"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("user,deal\nann,3\n", "needs the column 'moves'; it has 'user', 'deal'"),
        ('{"game": 3, "moves": ""}', "needs the column 'deal'"),
        ("deal,moves,Moves\n", "two columns are named 'moves'"),
        ("deal,moves\n", "no games"),
        ('[{"deal": 3}]', "JSON Lines"),
        ("deal,moves,outcome\n3,97,won\n", "only counts each game's moves"),
        ("PAR1 and no more", "damaged"),
    ],
)
def test_a_log_that_will_not_do_is_refused_by_name(text, cause, tmp_path):
    (tmp_path / "log").write_text(text)
    with pytest.raises(InputError, match=cause):
        check_log(tmp_path / "log", out=tmp_path / "out.parquet")
    assert len(list(tmp_path.iterdir())) == 1


def test_no_file_is_replaced_unasked(checked):
    before, log = checked.read_bytes(), checked.with_name("log.csv")
    assert check_log(log, out=checked, grade=True, **QUICK) == checked
    with pytest.raises(InputError, match="exists; choose another"):
        check_log(log, out=checked, draw=1)
    with pytest.raises(InputError, match="the log itself"):
        check_log(log, out=log, overwrite=True)
    assert checked.read_bytes() == before


def test_our_own_results_are_read_by_their_lines(tmp_path):
    run = simulate(deals=3, player="greedy", lines=True, workers=1, out=tmp_path / "run.parquet")
    rows, columns = pd.read_parquet(run), ["deck", "line", "moves", "outcome"]
    rows.to_csv(tmp_path / "run.csv")
    for log in (run, tmp_path / "run.csv"):
        out = check_log(log, out=tmp_path / "out.parquet", overwrite=True, **QUICK)
        assert pd.read_parquet(out)[columns].equals(rows[columns])


def test_a_log_with_no_good_row_is_an_error(cli):
    (cli.folder / "log.csv").write_text("deal,moves\nwhat,draw\n3,KS-F\n")
    assert "has no row that" in cli.refusal("check --from log.csv --out out.parquet --workers 1")
    assert [each.name for each in cli.folder.iterdir()] == ["log.csv"]


def test_a_killed_run_is_kept_from_other_commands_and_goes_on(cli, logged, monkeypatch):
    write_csv(cli.folder / "log.csv", logged[:5] * 60)
    words, unfinished = (
        "check --from log.csv --out out.parquet --workers 1 --node-limit 20000",
        cli.folder / ".out.parquet.partial",
    )

    def kept():
        with suppress(sqlite3.Error), closing(journal.Journal(unfinished)) as file:
            return {
                place: seconds
                for each in file.segments(0)
                for place, seconds in enumerate(file.rows(each)["seconds"].to_pylist(), each.start)
            }

    process = forked(cli, words)
    wait_until(lambda: kept() or not process.is_alive())
    process.kill()
    process.join()
    first = kept()
    assert "has draw 3, not 1" in cli.refusal(f"{words} --draw 1")
    assert "has grades False, not True" in cli.refusal(f"{words} --grade")
    write_csv(cli.folder / "other.csv", logged[:3])
    assert "has deals from log" in cli.refusal(words.replace("log.csv", "other.csv"))
    monkeypatch.setattr(records, "_LOCK_SECONDS", 0)
    with closing(sqlite3.connect(unfinished)) as other, pytest.raises(InputError, match="has locked"):
        other.execute("BEGIN EXCLUSIVE")
        check_log(cli.folder / "log.csv", out=cli.folder / "out.parquet")
    cli(words)
    rows = pd.read_parquet(cli.folder / "out.parquet")
    assert 0 < len(first) < len(rows) == 300 and not unfinished.exists()
    assert {place: rows["seconds"][place] for place in first} == first and list(rows["seed"]) == [
        *range(5)
    ] * 60


def test_positions_are_exported_with_their_choices(cli, checked):
    simulate(player="greedy", deals=4, workers=1, out=cli.folder / "run.parquet")
    cli("export run.parquet --positions --workers 1 --out all.parquet")
    rows = pq.read_table(cli.folder / "all.parquet").to_pylist()
    for seed in range(4):
        own = [row for row in rows if row["seed"] == seed]
        line = replay(seed, player="greedy").line
        assert [move for row in own for move in row["played"]] == line
        for row in own[::7]:
            game = Game(seed).after(*line[: row["moves_made"]])
            assert (
                Game(row["board"]) == game
                and row["choices"] == solve(game, each_move=True).as_dict()["choices"]
            )
    critical = [row for row in rows if len({each["outcome"] for each in row["choices"]}) > 1]
    said = cli("export run.parquet --positions --critical --workers 1").stdout
    written = [json.loads(row["choices"]) for row in csv.DictReader(said.splitlines(keepends=True))]
    assert written == [row["choices"] for row in critical] != [] and len(
        pd.read_parquet(cli.folder / "all.parquet")
    )
    assert list(analysis.export(checked, positions=True, limit=2, workers=1)["moves_made"])[:1] == [0]


@pytest.mark.parametrize(
    ("variant", "given", "limit"),
    [("spider", None, 750_000), ("spider", 9, 9), ("klondike", None, 20_000_000)],
)
def test_a_logged_game_has_a_budget_that_suits_its_rules(variant, given, limit, monkeypatch):
    searches = []

    def costly_win(solver, game):
        searches.append(solver.node_limit)
        return SimpleNamespace(outcome="won" if searches[1:] else "unwinnable", nodes=solver.node_limit)

    monkeypatch.setattr("solistats.engine.judging.advice.play_watched", costly_win)
    line = replay(4, variant=variant, player="random").line
    examiner = Examiner(None, None, None, None, {}, given, None, False, None)
    row = examiner(LoggedGame({"deal": 4, "variant": variant, "moves": line}))
    assert searches == [limit] * 4 and (row["outcome"], row["lost_at"], row["mistake"]) == (
        "lost",
        None,
        None,
    )
