"""Turning pieces into data files of `ads` and `duplicate_ads`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from skillshift.ingest.ads import sizes
from skillshift.ingest.ads.copies import BUCKETS, Copies
from skillshift.ingest.ads.pieces import Piece, load_piece, stored_piece
from skillshift.inputs.accounts import Account
from skillshift.lake.datafiles import DataFile, Writer
from skillshift.lake.engine.tasks import Tasks, batched
from skillshift.lake.tables.ads import ADS, DUPLICATE_ADS
from skillshift.lake.transaction import Transaction


def write_ads(
    fresh: Sequence[Piece],
    accounts: Mapping[str, Account],
    retired: Sequence[str],
    transaction: Transaction,
    *,
    keep_stored: bool,
    ask_if_split: bool,
) -> dict[str, Account]:
    """Settle copies among the fresh and the stored pieces, and write those that are new or have changed.

    Returns the accounts with their duplicates counted.
    """
    files = [(file, table is DUPLICATE_ADS) for table in (ADS, DUPLICATE_ADS) for file in transaction.files(table)]
    if not keep_stored:
        transaction.remove(file for file, _ in files)
    pieces = [*fresh, *(stored_piece(file, duplicates=duplicates) for file, duplicates in files if keep_stored)]
    if not pieces:
        return dict(accounts)
    fragments = frozenset(name for name, each in accounts.items() if ask_if_split and each.details["one_row_per_skill"])
    copies = Copies(transaction.declared(ADS), transaction.scratch, pieces, sorted(accounts), retired, fragments)
    run = transaction.tasks.map
    outdated, key_files, rows = _list_ids(copies, transaction.tasks)
    buckets = batched(range(BUCKETS), lambda _: rows / BUCKETS, sizes.TASK_KEYS) if key_files else []
    verdicts = run(
        "settling copies", partial(copies.settle, key_files=key_files), buckets, small=rows <= sizes.SMALL_ROWS
    )

    changed = set(range(len(fresh))).union(outdated, *(verdict.changed for verdict in verdicts))
    by_year: dict[int, list[int]] = defaultdict(list)
    for number in sorted(changed):
        by_year[pieces[number].year].append(number)
    jobs = [job for own in by_year.values() for job in batched(own, lambda n: pieces[n].bytes, sizes.TASK_BYTES)]
    writer = _PieceWriter(copies, [each[0] for each in buckets], *map(transaction.writer, (ADS, DUPLICATE_ADS)))
    small = sum(pieces[number].rows for number in changed) <= sizes.SMALL_ROWS
    transaction.add(file for written in run("writing ads", writer.write, jobs, small=small) for file in written)
    transaction.remove(file for number in changed if (file := pieces[number].file))

    def settled(account: Account) -> Account:
        lost = sum(verdict.duplicates[account.file] for verdict in verdicts)
        details = account.details | {"strangers": sum(verdict.strangers[account.file] for verdict in verdicts)}
        return replace(account, kept=account.usable - lost, duplicates=lost, details=details)

    return {name: settled(account) for name, account in accounts.items()}


def _list_ids(copies: Copies, tasks: Tasks) -> tuple[set[int], list[int], int]:
    """The pieces with retired rows, the key files, and about how many ids those hold.

    The lake's ads all differ. So if few ids are new or are known copies, only the stored ads that share one are listed.
    """
    pieces, outdated, key_files = copies.pieces, set[int](), list[int]()

    def size(numbers: Sequence[int]) -> int:
        return sum(pieces[number].rows for number in numbers)

    def list_some(numbers: Sequence[int], like: list[int] | None = None) -> None:
        groups = batched(numbers, lambda number: pieces[number].bytes, 2 * sizes.TASK_BYTES)
        small = size(numbers) <= (sizes.SMALL_ROWS if like is None else sizes.SMALL_SEARCH)
        run = tasks.in_threads if small else tasks.map
        for retired, written in run("listing ids", partial(copies.write_keys, like=like), groups):
            outdated.update(retired)
            key_files.extend(written)

    settled = [number for number, piece in enumerate(pieces) if piece.file and not piece.duplicates]
    others = sorted(set(range(len(pieces))).difference(settled))
    if size(others) > min(sizes.TASK_KEYS, size(settled) / 4):
        list_some(range(len(pieces)))
        return outdated, key_files, size(range(len(pieces)))
    list_some(others)
    list_some(settled, list(key_files))
    return outdated, key_files, 2 * size(others)


@dataclass(frozen=True)
class _PieceWriter:
    copies: Copies
    move_files: Sequence[int]
    ads: Writer
    duplicates: Writer

    def write(self, numbers: Sequence[int]) -> list[DataFile]:
        """Write some pieces of one year."""
        copies, scratch = self.copies, self.copies.scratch
        moves = [scratch.get(f"moves/{first}") for first in self.move_files]
        columns = [column.name for column in copies.ads.stored]
        kept, lost = [], []
        for number in numbers:
            piece = copies.pieces[number]
            rows = load_piece(piece, copies.ads, scratch, columns, tidy=True)
            loses = np.full(len(rows), piece.duplicates)
            for each in moves:
                loses[each["position"].filter(pc.equal(each["piece"], number)).to_numpy()] = not piece.duplicates
            live = copies.still_count(rows) if piece.file else np.ones(len(rows), bool)
            rows = pa.table(rows.columns, names=columns)  # Stored pieces say NOT NULL and staged ones do not.
            kept.append(rows if live.all() and not loses.any() else rows.filter(live & ~loses))
            lost.append(rows.filter(live & loses))
        year = copies.pieces[numbers[0]].year
        return [
            *self.ads.write(pa.concat_tables(kept).unify_dictionaries(), year),
            *self.duplicates.write(pa.concat_tables(lost).unify_dictionaries(), year),
        ]
