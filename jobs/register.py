"""spark-submit [options] jobs/register.py SCHEMA [TABLE ...] --lake DIR"""

import sys

from skillshift.cli import main

raise SystemExit(main(["register", *sys.argv[1:]]))
