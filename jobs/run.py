"""spark-submit [options] jobs/run.py PROJECT.toml [--force]"""

from skillshift.cli import job

if status := job():  # A notebook-like host may take even SystemExit(0) for a failure.
    raise SystemExit(status)
