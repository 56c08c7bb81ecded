"""What a plan is worth where no network has been trained. benchmarks/tune_weights.py tunes these."""

from typing import NamedTuple

from solistats.engine.rules.rules import Rules


class Weights(NamedTuple):
    """Points for each of these in the position that a plan leads to."""

    face_down_in_turned_column: int
    last_face_down_turned: int
    unbuilt_card: int
    gap: int
    king_at_base: int
    safe_card_home: int
    other_card_home: int
    reserve_card: int  # a talon card, where every one can be had at any time
    stock_card: int  # a talon card otherwise
    stock_card_in_reach: int
    playable_stock_card: int
    playable_top: int
    playable_unseen_card: int
    recycle: int  # under a pass limit


UNLIMITED_PASSES = Weights(
    face_down_in_turned_column=60,
    last_face_down_turned=-10,
    unbuilt_card=36,
    gap=-13,
    king_at_base=0,
    safe_card_home=37,
    other_card_home=4,
    reserve_card=68,
    stock_card=84,
    stock_card_in_reach=-3,
    playable_stock_card=63,
    playable_top=37,
    playable_unseen_card=25,
    recycle=-98,
)
LIMITED_PASSES = Weights(
    face_down_in_turned_column=59,
    last_face_down_turned=3,
    unbuilt_card=-31,
    gap=7,
    king_at_base=5,
    safe_card_home=27,
    other_card_home=-7,
    reserve_card=12,
    stock_card=-41,
    stock_card_in_reach=2,
    playable_stock_card=-14,
    playable_top=61,
    playable_unseen_card=27,
    recycle=-148,
)


def weights_for(rules: Rules) -> Weights:
    return UNLIMITED_PASSES if rules.passes is None else LIMITED_PASSES
