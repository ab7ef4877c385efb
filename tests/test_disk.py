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


def test_a_rewritten_source_keeps_its_access_list(bare):
    """The list is what `setfacl -m user:ME:rw` stores: the owner, one user, the group, the mask and the others."""
    name, nobody = "system.posix_acl_access", 2**32 - 1
    entries = [(1, 6, nobody), (2, 6, os.geteuid()), (4, 4, nobody), (16, 6, nobody), (32, 0, nobody)]
    stored = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)

    def share(level):
        try:
            os.setxattr(level, name, stored)
        except OSError:
            pytest.skip("this disk has no access lists")

    assert os.getxattr(rewrite_level(bare, share), name) == stored
