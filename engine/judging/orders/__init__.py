"""Finding winnable deals to order: the one mechanism behind `pack`, `export --winnable` and `find_seed`.

`candidates.py` deals, and drops the deals whose openings do not suit. `deal_tests.py` tests one of the rest.
`order.py` takes the answers in order until it has enough; start there. `filling.py` runs it on the workers.
"""
