"""Games as arrays, for reinforcement learning.

If Gymnasium is installed, importing this registers `Solitaire-v0`.
"""

from contextlib import suppress

from solistats.engine.env.views import move_of, observe

__all__ = ["move_of", "observe"]

with suppress(ModuleNotFoundError):
    import gymnasium

    from solistats.engine.env.episodes import STEP_LIMIT

    gymnasium.register(
        "Solitaire-v0",
        entry_point="solistats.engine.env.single:Solitaire",
        vector_entry_point="solistats.engine.env.vector:VectorSolitaire",
        max_episode_steps=STEP_LIMIT,
    )
