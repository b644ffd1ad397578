"""Whole-process CPU time and peak memory, with the contenders taking turns."""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Work:
    argv: list
    cwd: Path
    stdin: str = ""
    before: Callable[[], None] = lambda: None
    proves: Callable[[str], bool] = lambda output: True  # that the work was really done
    env: dict = field(default_factory=dict)


def once(work, env):
    """Seconds and MiB. The seconds include each descendant that was waited for."""
    work.before()
    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as sink:
        source.write(work.stdin)
        source.seek(0)
        streams = {"stdin": source, "stdout": sink, "stderr": sink}
        child = subprocess.Popen(work.argv, cwd=work.cwd, env=env | work.env, **streams)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
        sink.seek(0)
        output = sink.read(10_000)
    if status or not work.proves(output):
        raise SystemExit(f"{work.argv} did not do its work (status {status}):\n{output}")
    unit = 1 << 20 if os.uname().sysname == "Darwin" else 1 << 10
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit


def interleaved(works, env, rounds):
    """The median seconds and MiB of each, after one round that warms the caches."""
    samples = [{name: once(work, env) for name, work in works.items()} for _ in range(rounds + 1)]
    columns = {name: zip(*(sample[name] for sample in samples[1:]), strict=True) for name in works}
    return {name: tuple(map(statistics.median, column)) for name, column in columns.items()}
