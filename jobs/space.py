"""spark-submit [options] jobs/space.py PROJECT.toml [--force]"""

from skillshift.cli import job

raise SystemExit(job("space"))
