"""The account of each input file: what became of its rows, and the checks that every input must pass."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa

from skillshift.inputs.quality import Outcome, between, check_files
from skillshift.inputs.reading import Reading
from skillshift.inputs.records import Tally
from skillshift.inputs.values.conventions import settle
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.inputs import COUNTS, INPUT_FILES
from skillshift.lake.transaction import Transaction
from skillshift.messages import listed
from skillshift.settings.section import Check

_CONVENTIONS = ("date_order", "decimal")


@dataclass(frozen=True)
class Account:
    """A row of `input_files`."""

    file: str
    checksum: str
    stamp: str
    read: int
    kept: int
    filtered: int
    duplicates: int
    rejected: int
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def usable(self) -> int:
        return self.read - self.filtered - self.rejected


def account_for(file: str, checksum: str, stamp: str, tallies: Sequence[Tally], **details: object) -> Account:
    """The account of a file whose usable rows are all kept, from the tallies of its parts."""
    read, filtered, rejected = (sum(getattr(t, name) for t in tallies) for name in ("read", "filtered", "rejected"))
    details |= {
        "filled": dict(sum((tally.filled for tally in tallies), Counter[str]())),
        "unreadable": dict(sum((tally.unreadable for tally in tallies), Counter[str]())),
        "examples": {name: text for tally in reversed(tallies) for name, text in tally.examples.items()},
        "conventions": {name: sorted(_proved(tallies, name)) for name in _CONVENTIONS},
    }
    return Account(file, checksum, stamp, read, read - filtered - rejected, filtered, 0, rejected, details)


def second_readings(
    section: str, tallies: Mapping[str, Sequence[Tally]], earlier: Iterable[Account] = ()
) -> dict[str, dict[str, str]]:
    """The files that were read under a wrong assumption, each with the conventions to read it by instead."""
    choices: dict[str, dict[str, str]] = {}
    known = [account.details["conventions"] for account in earlier]
    for setting in _CONVENTIONS:
        elsewhere = _proved(chain(*tallies.values()), setting).union(*(each[setting] for each in known))
        for file, parts in tallies.items():
            if choice := settle([tally.conventions[setting] for tally in parts], elsewhere, file, section):
                choices.setdefault(file, {})[setting] = choice
    return choices


def _proved(tallies: Iterable[Tally], setting: str) -> set[str]:
    return {choice for tally in tallies for choice in tally.conventions[setting].seen}


def read_accounts(snapshot: Snapshot, section: str) -> dict[str, Account]:
    rows = snapshot.read(INPUT_FILES, input=section).drop_columns("input").to_pylist()
    return {row["file"]: Account(**row | {"details": json.loads(row["details"])}) for row in rows}


def write_accounts(transaction: Transaction, section: str, accounts: Iterable[Account]) -> None:
    rows = [vars(each) | {"input": section, "details": json.dumps(each.details, sort_keys=True)} for each in accounts]
    transaction.replace_part(INPUT_FILES, "input", section, pa.Table.from_pylist(rows, INPUT_FILES.schema))


def summary(section: str, accounts: Sequence[Account]) -> str:
    read, kept, filtered, duplicates, rejected = (sum(getattr(each, name) for each in accounts) for name in COUNTS)
    return (
        f"{section}: {read:,} read = {kept:,} kept + {filtered:,} filtered + {duplicates:,} duplicates + "
        f"{rejected:,} rejected" + (" (see the table rejected_rows)" if rejected else "")
    )


def check_accounts(
    reading: Reading, accounts: Sequence[Account], measures: dict[str, list[float]], own: Sequence[Check]
) -> list[Outcome]:
    """The checks on files: those of every input, the input's `own` on its further `measures`, and the user's."""
    limit = reading.settings.max_rejected
    counts = pd.DataFrame({name: [getattr(each, name) for each in accounts] for name in ("file", *COUNTS)} | measures)
    counts["rejected_share"] = counts["rejected"] / (counts["read"] - counts["filtered"]).clip(lower=1)
    counts["unaccounted"] = counts["read"] - counts[list(COUNTS[1:])].sum(axis=1)
    counts["kept_in_all"] = counts["kept"].sum()
    checks = [
        between(
            f"at most {limit:.0%} of a file's rows are rejected (max_rejected)",
            "rejected_share",
            0,
            limit,
            critical=True,
        ),
        between("read = kept + filtered + duplicates + rejected", "unaccounted", 0, 0, critical=True),
        between("some rows are kept", "kept_in_all", 1, None, critical=True),
        between("every file has rows", "read", 1, None, critical=False),
        between("most numbers of each column can be read", "unreadable_share", 0, 0.5, critical=True),
        between("all numbers can be read", "unreadable_share", 0, 0, critical=False),
        between("a column that one file fills, all files fill", "empty_columns", 0, 0, critical=False),
    ]
    used = [name for name in reading.sources if any(each.details["filled"].get(name) for each in accounts)]
    notes, worst, lacking = {}, [], []
    for each in accounts:
        examples = each.details["examples"]
        notes[each.file, "rejected_share"] = f"{each.rejected:,} of {each.read:,}, such as {examples.get('rejected')}"
        notes[each.file, "kept_in_all"] = f"{each.read:,} read, {each.filtered:,} filtered, {each.rejected:,} rejected"
        notes[each.file, "read"] = "it has none"
        filled, lost = (Counter[str](each.details[key]) for key in ("filled", "unreadable"))
        shares = {name: count / (count + filled[name]) for name, count in lost.items()}
        worst.append(max(shares.values(), default=0))
        for name in sorted(shares, key=shares.__getitem__)[-1:]:
            cure = "A word for 'not stated' belongs under `missing`."
            notes[each.file, "unreadable_share"] = (
                f"{lost[name]:,} of {name} unreadable, such as {examples[name]}. {cure}"
            )
        empty = [name for name in used if not filled[name] and each.usable]
        lacking.append(len(empty))
        notes[each.file, "empty_columns"] = f"no {listed(empty)}"
    shares_filled = {
        f"{name}_filled_share": [a.details["filled"].get(name, 0) / a.usable if a.usable else None for a in accounts]
        for name in reading.sources
    }
    counts = counts.join(
        pd.DataFrame({"unreadable_share": worst, "empty_columns": lacking} | shares_filled, dtype=float)
    )
    return check_files(counts, [*checks, *own, *(c for c in reading.settings.checks if c.on == "files")], notes)
