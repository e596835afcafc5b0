"""spark-submit [options] jobs/mobility.py PROJECT.toml [--force]"""

from skillshift.cli import job

raise SystemExit(job("mobility"))
