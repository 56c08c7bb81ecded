"""The exact solvers, which know every card, and either win a deal or prove that it cannot be won.

Start with `solver.py`, which says what each must do. There is a folder for each family of games, and
`common/` holds what they share. docs/solvers/README.md explains their words, and leads to their arguments.
"""
