"""spark-submit [options] jobs/adoption.py PROJECT.toml [--force]"""

from skillshift.cli import job

raise SystemExit(job("adoption"))
