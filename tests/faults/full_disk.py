"""usage: full_disk.py STORY DISK. Runs with more and more room on a small filesystem, as a notebook would: in one process."""

import pickle
import shutil
import sys
from pathlib import Path

from comparing import STAGES, contents, differences, heads
from skillshift import SkillshiftError
from workshop import Workshop, without_spark

start, states = pickle.loads(Path(sys.argv[1]).read_bytes())
disk, failures = Path(sys.argv[2]), set()
site, ballast = Workshop(shutil.copytree(start, disk / "site")), disk / "ballast"
with without_spark():
    for pages in range(0, 400, 7):
        ballast.unlink(missing_ok=True)
        ballast.write_bytes(bytes(shutil.disk_usage(disk).free - 4096 * pages))
        try:
            site.run(stages=STAGES)
            break
        except SkillshiftError as error:
            message = str(error)
        assert "No space left" in message, message
        seen = contents(site.lake)
        assert any(not differences(seen, state) for state in states), message
        heads(site.lake)  # No table names a file that is gone.
        failures.add(message.split()[0])
assert failures >= {"Could", "`ingest`", "`space`"}, failures
assert not differences(contents(site.lake), states[-1])
assert not differences(heads(site.lake), states[-1])
