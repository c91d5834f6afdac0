import os
import subprocess
import sys

import numpy as np
import pytest

from pathdistill.progress import silent
from pathdistill.store import cache

ARRAY = np.arange(100_000, dtype=np.float32).reshape(100, -1)


def never():
    raise AssertionError("it should have been cached")


def builder(action):
    """Another process that asks for the entry, and does `action` if it has to build it."""
    script = (
        "import os, time, numpy\n"
        "from pathdistill.store import cache\n"
        f"def build():\n    {action}\n    return numpy.arange(5)\n"
        "assert cache.cached('key', build, print).sum() == 10\n"
    )
    return subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE)


@pytest.mark.parametrize("array", [ARRAY, ARRAY.T, ARRAY.T[::2], ARRAY[:1].T, ARRAY[:0]])
def test_an_entry_is_built_once(home, array):
    cache.cached("key", lambda: array, silent)
    assert np.array_equal(cache.cached("key", never, silent), array)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:1000],
        lambda data: data[:9000] + b"\xff" + data[9001:],
        lambda data: data[:9000] + data[9004:9008] + data[9000:9004] + data[9008:],  # swapped
        lambda data: data.replace(b"False", b"True ", 1),
        lambda data: data.replace(b"(100, 1000)", b"(1000, 100)"),
        lambda data: data.replace(b"'shape': (", b"'shape': [", 1),
    ],
)
def test_a_damaged_entry_is_named_and_rebuilt(home, damage):
    cache.cached("key", ARRAY.copy, silent)
    (path,) = home.glob("cache/*.npy")
    path.write_bytes(damage(path.read_bytes()))
    said = []
    assert np.array_equal(
        cache.cached("key", ARRAY.copy, lambda task, *_: said.append(task)), ARRAY
    )
    assert "damaged cache" in said[0]
    assert np.array_equal(cache.cached("key", never, silent), ARRAY)


def test_the_least_recently_used_entries_make_room(home, monkeypatch):
    monkeypatch.setenv("PATHDISTILL_CACHE_MB", "1")
    for key in ("a", "b"):
        cache.cached(key, ARRAY.copy, silent)
        os.utime(home / "cache" / f"v3-{key}.npy", (0, ord(key)))
    cache.cached("a", never, silent)
    cache.cached("c", ARRAY.copy, silent)
    cache.cached("too big", lambda: np.zeros(10**6), silent)
    assert sorted(path.name for path in home.glob("cache/*.npy")) == ["v3-a.npy", "v3-c.npy"]


def test_a_folder_that_cannot_be_written_is_done_without(home):
    home.write_text("a file, so that even root cannot make a folder here")
    assert np.array_equal(cache.cached("key", ARRAY.copy, silent), ARRAY)


def test_two_processes_at_once_build_it_once(home):
    processes = [builder("print('built'); time.sleep(1)") for _ in range(2)]
    assert sorted(process.communicate()[0].strip() for process in processes) == [b"", b"built"]
    assert [process.returncode for process in processes] == [0, 0]


def test_a_process_killed_while_writing_leaves_nothing_in_the_way(home):
    assert builder("numpy.save = lambda *a, **k: os._exit(9)").wait() == 9
    assert list(home.glob("cache/.*.partial"))
    assert np.array_equal(cache.cached("key", ARRAY.copy, silent), ARRAY)
    assert not list(home.glob("cache/.*.partial"))
