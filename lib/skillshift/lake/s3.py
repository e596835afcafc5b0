"""How S3 is reached: by the standard AWS variables, which mean the same here to pyarrow, `deltalake` and Hadoop."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import pyarrow.fs as pafs

_KEY_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


@dataclass(frozen=True)
class Access:
    """Without keys, each client looks for a profile or the machine's role."""

    endpoint: str | None
    region: str | None
    keys: tuple[str | None, ...] = field(repr=False)

    @property
    def unencrypted(self) -> bool:
        return (self.endpoint or "").startswith("http://")

    def filesystem(self, bucket: str) -> pafs.S3FileSystem:
        key, secret, token = self.keys
        return pafs.S3FileSystem(
            access_key=key,
            secret_key=secret,
            session_token=token,
            endpoint_override=self.endpoint,
            region=self.region or pafs.resolve_s3_region(bucket),
        )

    def for_deltalake(self) -> dict[str, str]:
        options = dict(zip(_KEY_VARIABLES, self.keys, strict=True))
        options |= {"AWS_ENDPOINT_URL": self.endpoint, "AWS_REGION": self.region}
        options["AWS_ALLOW_HTTP"] = "true" if self.unencrypted else None
        return {name: value for name, value in options.items() if value}

    def for_spark(self) -> dict[str, str]:
        """Spark itself hands the keys in its environment to Hadoop, so they never become settings."""
        settings = {
            "endpoint": self.endpoint,
            "endpoint.region": self.region,
            "path.style.access": self.endpoint and "true",
        }
        return {f"spark.hadoop.fs.s3a.{name}": value for name, value in settings.items() if value}


_lent: ContextVar[Access | None] = ContextVar("access", default=None)


def access() -> Access:
    def first(*names: str) -> str | None:
        return next(filter(None, map(os.environ.get, names)), None)

    endpoint = first("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
    # Asking Amazon where another server's bucket lies would give its name away.
    region = first("AWS_REGION", "AWS_DEFAULT_REGION") or ("us-east-1" if endpoint else None)
    return _lent.get() or Access(endpoint, region, tuple(map(first, _KEY_VARIABLES)))


@contextmanager
def borrowing(drivers: Access | None) -> Iterator[None]:
    """Let a task reach S3 as the driver does."""
    token = _lent.set(drivers)
    try:
        yield
    finally:
        _lent.reset(token)


def without_keys(message: object) -> str:
    """A server that refuses a request may quote it, keys and all."""
    text = str(message)
    for key in access().keys:
        text = text.replace(key, "***") if key else text
    return text
