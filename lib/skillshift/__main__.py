from skillshift.cli import program

raise SystemExit(program())
