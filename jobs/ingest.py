"""spark-submit [options] jobs/ingest.py PROJECT.toml [--force]"""

from skillshift.cli import job

raise SystemExit(job("ingest"))
