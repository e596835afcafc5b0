"""spark-submit [options] jobs/transitions.py PROJECT.toml [--force]"""

from skillshift.cli import job

raise SystemExit(job("transitions"))
