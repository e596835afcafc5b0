"""spark-submit [options] jobs/maps.py PROJECT.toml [--force]"""

from skillshift.cli import job

raise SystemExit(job("maps"))
