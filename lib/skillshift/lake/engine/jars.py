"""The JARs of delta-spark."""

import os
from pathlib import Path

from skillshift.lake.cache import cache_folder, download
from skillshift.messages import log

_REPOSITORY = "https://repo1.maven.org/maven2"
_CHECKSUMS = {
    "io.delta:delta-spark_4.2_2.13:4.4.1": "2b1d2cd411bf0bbced64b96fe621f8ffce7bb6e394c8064ab783fc6edce449be",
    "io.delta:delta-storage:4.4.1": "f585818d646cb3625b305270ec24f3e6f0b6ea63ed9bac1ae8f340f8faaeae8f",
    "io.delta:delta-kernel-api:4.4.1": "19c93b5e6740bb3001d3deca0b8c3fa5470197c520ffa36ffa58df98e91ae459",
    "io.delta:delta-kernel-defaults:4.4.1": "329995bbc9b2e5d74a9a7c9e968574c1e438bbb183aaf1b2c629a87ce8558fe2",
    "io.delta:delta-kernel-unitycatalog:4.4.1": "4d92b9248f8a5f9b3043fea2bb7666f0db26f5491e279c30868280be35450368",
    "io.unitycatalog:unitycatalog-client:0.6.0": "48257499a86b801a3e2372cec55ac226ca1c1c7eabe5c118e7302f29a1fdbc19",
    "io.unitycatalog:unitycatalog-hadoop:0.6.0": "c47b63c961c87102b9e1d63809a0915ba4c86b7652f57c8d39ca3a05b441a150",
}


def _wanted() -> dict[Path, tuple[str, str]]:
    folder, jars = cache_folder("jars"), {}
    for coordinates, checksum in _CHECKSUMS.items():
        group, artifact, version = coordinates.split(":")
        name = f"{artifact}-{version}.jar"
        jars[folder / name] = (f"{group.replace('.', '/')}/{artifact}/{version}/{name}", checksum)
    return jars


def cached_jars() -> list[Path]:
    """All of the JARs, or none if any is still to be fetched."""
    jars = list(_wanted())
    return jars if all(jar.exists() for jar in jars) else []


def fetch_jars() -> list[Path]:
    if not cached_jars():
        folder = cache_folder("jars")
        log.info(f"Fetching delta-spark (13 MB, once) into {folder}")
        repository = os.environ.get("SKILLSHIFT_MAVEN", _REPOSITORY).rstrip("/")
        advice = (
            "Spark needs the Delta JARs to read a Delta or catalog table. Set SKILLSHIFT_MAVEN to a Maven mirror, "
            f"or copy them into {folder} from a machine that has them."
        )
        for target, (path, checksum) in _wanted().items():
            download(f"{repository}/{path}", target, checksum, advice=advice)
    return cached_jars()
