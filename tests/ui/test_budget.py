from types import SimpleNamespace

import psutil
import pytest

from kmeans_core.data.limits import Limits
from kmeans_ui.compute.budget import MEGABYTE, default_budget, host_memory, limits_for

GIGABYTE = 2**30


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        (None, {}, 8),
        ("0::/", {"memory.max": "max"}, 8),
        ("0::/", {"memory.max": GIGABYTE}, 1),
        ("0::/a/b", {"a/memory.max": 2 * GIGABYTE, "a/b/memory.max": "max"}, 2),
        ("4:memory:/docker/x\n1:cpu:/", {"memory/memory.limit_in_bytes": GIGABYTE}, 1),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 8),
    ],
)
def test_a_containers_limit_counts(monkeypatch, tmp_path, groups, files, expected):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=8 * GIGABYTE))
    files = {f"sys/fs/cgroup/{name}": value for name, value in files.items()}
    for name, value in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    assert host_memory(tmp_path) == expected * GIGABYTE


def test_the_limits_follow_the_host_up_to_the_readers_own():
    assert limits_for(default_budget(GIGABYTE)).megabytes == 15
    assert limits_for(default_budget(8 * GIGABYTE)) == limits_for(10**12) == Limits()
    assert default_budget(GIGABYTE // 2) == 50 * MEGABYTE
    assert limits_for(MEGABYTE).megabytes == 1
