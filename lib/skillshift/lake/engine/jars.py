"""The JARs of delta-spark, and those with which Spark reaches S3."""

import os
from pathlib import Path

from skillshift.lake.cache import cache_folder, download
from skillshift.messages import log

_REPOSITORY = "https://repo1.maven.org/maven2"
_DELTA = {
    "io.delta:delta-spark_4.2_2.13:4.4.1": "2b1d2cd411bf0bbced64b96fe621f8ffce7bb6e394c8064ab783fc6edce449be",
    "io.delta:delta-storage:4.4.1": "f585818d646cb3625b305270ec24f3e6f0b6ea63ed9bac1ae8f340f8faaeae8f",
    "io.delta:delta-kernel-api:4.4.1": "19c93b5e6740bb3001d3deca0b8c3fa5470197c520ffa36ffa58df98e91ae459",
    "io.delta:delta-kernel-defaults:4.4.1": "329995bbc9b2e5d74a9a7c9e968574c1e438bbb183aaf1b2c629a87ce8558fe2",
    "io.delta:delta-kernel-unitycatalog:4.4.1": "4d92b9248f8a5f9b3043fea2bb7666f0db26f5491e279c30868280be35450368",
    "io.unitycatalog:unitycatalog-client:0.6.0": "48257499a86b801a3e2372cec55ac226ca1c1c7eabe5c118e7302f29a1fdbc19",
    "io.unitycatalog:unitycatalog-hadoop:0.6.0": "c47b63c961c87102b9e1d63809a0915ba4c86b7652f57c8d39ca3a05b441a150",
}
_S3 = {
    "org.apache.hadoop:hadoop-aws:3.5.0": "66bd9eefb938b1a1657487324b63c13df2d8b17164a1dd24e0ef37b905bc5baa",
    "software.amazon.awssdk:bundle:2.35.4": "db4b55f24ad1b4e70f17eb1717a4de76a8dadc5a27d764be7c44ff67b2c1c677",
    "software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.3.1": (
        "4959a9747cbb479c73c3ffbcd479bee5b014f8b2880994585a8693fb9d24675e"
    ),
}


def _wanted(s3: bool) -> dict[Path, tuple[str, str]]:
    folder, jars = cache_folder("jars"), {}
    for coordinates, checksum in (_DELTA | _S3 if s3 else _DELTA).items():
        group, artifact, version = coordinates.split(":")
        name = f"{artifact}-{version}.jar"
        jars[folder / name] = (f"{group.replace('.', '/')}/{artifact}/{version}/{name}", checksum)
    return jars


def cached_jars(*, s3: bool = False) -> list[Path]:
    """All of the JARs, or none if any is still to be fetched."""
    jars = list(_wanted(s3))
    return jars if all(jar.exists() for jar in jars) else []


def fetch_jars(*, s3: bool = False) -> list[Path]:
    if not cached_jars(s3=s3):
        folder = cache_folder("jars")
        log.info(f"Fetching delta-spark {'and hadoop-aws (700' if s3 else '(13'} MB, once) into {folder}")
        repository = os.environ.get("SKILLSHIFT_MAVEN", _REPOSITORY).rstrip("/")
        advice = (
            "Spark needs the Delta JARs to read a Delta or catalog table. Set SKILLSHIFT_MAVEN to a Maven mirror, "
            f"or copy them into {folder} from a machine that has them."
        )
        for target, (path, checksum) in _wanted(s3).items():
            download(f"{repository}/{path}", target, checksum, advice=advice)
    return cached_jars(s3=s3)
