"""What a model made of a text, kept on disk so that it is computed once. Of the text, only a hash is kept."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

from skillshift.lake.cache import cache_folder

_ASKED_AT_ONCE = 900


def remembered(
    maker: str, texts: Sequence[str], make: Callable[[list[str]], Sequence[bytes]], *, saved_every: int
) -> list[bytes]:
    """`make(texts)`, asking only for those that `maker` has not been asked before. An interruption loses one piece."""
    folder = cache_folder("texts")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    keys = {text: hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in texts}
    wanted, known = list(keys.values()), dict[bytes, bytes]()
    file = folder / f"{hashlib.sha256(maker.encode()).hexdigest()[:16]}.sqlite"
    with closing(sqlite3.connect(file, timeout=600)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS made (key BLOB PRIMARY KEY, value BLOB)")
        for start in range(0, len(wanted), _ASKED_AT_ONCE):
            some = wanted[start : start + _ASKED_AT_ONCE]
            known.update(store.execute(f"SELECT * FROM made WHERE key IN ({','.join('?' * len(some))})", some))
        new = sorted((text for text, key in keys.items() if key not in known), key=len)
        for start in range(0, len(new), saved_every):
            piece = new[start : start + saved_every]
            made = dict(zip(map(keys.__getitem__, piece), make(piece), strict=True))
            with store:
                store.executemany("INSERT OR REPLACE INTO made VALUES (?, ?)", made.items())
            known.update(made)
    return [known[keys[text]] for text in texts]
