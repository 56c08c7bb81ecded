"""Running many deals, or other work, on worker processes. Start with runner.py.

A study (study.py, deals.py) says what to play, and resume.py works out what its file still lacks. dispatch.py
is the one loop that hands work to a pool of workers: local ones (pool.py) or Dask's (cluster.py, remote.py).
A worker runs worker.py and rounds.py. fingerprints.py and recheck.py notice when a plug-in has changed.
"""
