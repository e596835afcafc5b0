"""spark-submit [options] jobs/run.py PROJECT.toml [--force]"""

from skillshift.cli import job

raise SystemExit(job())
