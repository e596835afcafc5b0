"""Files that are downloaded once and kept outside any lake."""

import logging
import os
from pathlib import Path

from skillshift.errors import SkillshiftError


def cache_folder(kind: str) -> Path:
    import pooch

    return Path(os.environ.get("SKILLSHIFT_CACHE") or pooch.os_cache("skillshift"), kind)


def download(url: str, target: Path, sha256: str | None, *, advice: str) -> Path:
    """Fetch a file unless `target` already has that checksum. Without a checksum it is fetched every time.

    With SKILLSHIFT_OFFLINE set nothing is fetched, and an earlier copy serves even without a checksum.
    """
    import pooch

    if os.environ.get("SKILLSHIFT_OFFLINE"):
        if target.exists() and (sha256 is None or pooch.file_hash(str(target)) == sha256.lower()):
            return target
        raise SkillshiftError(f"SKILLSHIFT_OFFLINE is set, and `skillshift fetch` has not got {public(url)}. {advice}")

    pooch.get_logger().setLevel(logging.WARNING)
    if sha256 is None:
        target.unlink(missing_ok=True)
    try:
        pooch.retrieve(url, sha256 and f"sha256:{sha256}", target.name, target.parent)
    except ValueError as error:
        raise SkillshiftError(f"The file at {public(url)} does not have the checksum {sha256}. {advice}") from error
    except OSError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        raise SkillshiftError(f"Could not download {public(url)} ({cause}). {advice}") from error
    return target


def public(url: str) -> str:
    """An address without the parts that can hold a password or a token."""
    scheme, _, rest = url.partition("?")[0].partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"
