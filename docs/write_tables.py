"""Write tables.md from the tables' declarations."""

from pathlib import Path

from skillshift.lake.tables import ALL

_TOP = """# Tables

Each is a Delta table in the folder of its name under the lake. [SQL recipes](sql.md) shows how to query them.
A type ending in `?` can be null.
"""


def page() -> str:
    sections = [_TOP]
    for table in ALL.values():
        key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." if table.key else ""
        about = table.description + key + (" Partitioned by `year`." if table.by_year else "")
        rows = "".join(f"| `{c.name}` | {c.type}{'?' * c.nullable} | {c.description} |\n" for c in table.columns)
        sections.append(f"## `{table.name}`\n\n{about}\n\n| Column | Type | Meaning |\n|---|---|---|\n{rows}")
    return "\n".join(sections)


if __name__ == "__main__":
    Path(__file__).with_name("tables.md").write_text(page(), encoding="utf-8")
