"""spark-submit [options] jobs/automation.py PROJECT.toml [--force]"""

from skillshift.cli import job

raise SystemExit(job("automation"))
