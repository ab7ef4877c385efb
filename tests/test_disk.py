"""Disks and files that are not a single user's plain ones."""
import os
import struct

import pytest

from support import program
from support.materials import fbx, flat, image

UNTYPED_ENTRIES = """
#include <dirent.h>
#include <dlfcn.h>
struct dirent *readdir(DIR *folder) {
    struct dirent *entry = ((struct dirent *(*)(DIR *))dlsym(RTLD_NEXT, "readdir"))(folder);
    if (entry)
        entry->d_type = DT_UNKNOWN;
    return entry;
}
"""


def test_a_disk_that_does_not_tell_folders_from_links_is_searched_like_any_other(bare, tmp_path):
    (tmp_path / "shim.c").write_text(UNTYPED_ENTRIES)
    program.output_of("cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "shim.c", "-o", "shim.so", cwd=tmp_path)
    bare.write("assets/s.fbx", fbx({"DiffuseColor": image("elsewhere/wood.png")}))
    bare.write("art/deep/wood.png", flat(1))
    (bare.root / "art/deep/loop").symlink_to("..")
    bare.settings(image_folders=["art"])
    options = program.ENVIRONMENT["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    assert not bare.run("build", env={"LD_PRELOAD": str(tmp_path / "shim.so"), "ASAN_OPTIONS": options}).diagnostics


def rewrite_level(project, prepare):
    level = project.root / "assets" / project.prefab("level", prefab=project.prefab("a"))
    prepare(level)
    project.run("mv", "a.prefab.json", "b.prefab.json").succeeds()
    assert "b.prefab.json" in level.read_text()
    return level


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_rewritten_source_keeps_its_owner_and_group(bare):
    status = rewrite_level(bare, lambda level: os.chown(level, 1234, 5678)).stat()
    assert (status.st_uid, status.st_gid) == (1234, 5678)


def share(path, kind):
    """Stores what `setfacl -m user:ME:rwx` does: the owner, one user, the group, the mask and the others."""
    nobody = 2**32 - 1
    entries = [(1, 7, nobody), (2, 7, os.geteuid()), (4, 4, nobody), (16, 7, nobody), (32, 0, nobody)]
    stored = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    try:
        os.setxattr(path, f"system.posix_acl_{kind}", stored)
    except OSError:
        pytest.skip("this disk has no access lists")
    return stored


def test_a_rewritten_source_keeps_its_access_list(bare):
    lists = []
    level = rewrite_level(bare, lambda level: lists.append(share(level, "access")))
    assert [os.getxattr(level, "system.posix_acl_access")] == lists


def test_a_rewritten_source_does_not_gain_its_folders_access_list(bare):
    level = rewrite_level(bare, lambda level: share(level.parent, "default"))
    assert "system.posix_acl_access" not in os.listxattr(level)
