"""The .deb and the tarball, with their man page."""
import re
import shutil

import pytest

from support import program

pytestmark = pytest.mark.packaging


def needs(*tools):
    return pytest.mark.skipif(not all(map(shutil.which, tools)), reason=f"needs {' and '.join(tools)}")


def files_in(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*"))


@needs("dpkg-shlibdeps", "file")
def test_both_packages_have_the_same_files_and_work_where_they_are_unpacked(tmp_path, town):
    program.output_of("cpack", "--config", program.built("CPackConfig.cmake"), "-B", tmp_path / "made")
    (deb,), (tarball,) = tmp_path.glob("made/*.deb"), tmp_path.glob("made/*.tar.gz")
    program.output_of("dpkg-deb", "-x", deb, tmp_path / "deb")
    shutil.unpack_archive(tarball, tmp_path / "tar")
    (unpacked,) = (tmp_path / "tar").iterdir()
    assert files_in(unpacked) == files_in(tmp_path / "deb/usr")
    for part in ("share/man/man1/precast.1", "share/precast/runtime/precast.c", "lib/precast/precast_blender.zip"):
        assert (unpacked / part).stat().st_size
    assert "libzstd1" in program.output_of("dpkg-deb", "-f", deb, "Depends")
    assert "0 failed" in program.output_of(unpacked / "bin/precast", "build", cwd=town.root)
    program.output_of(tmp_path / "deb/usr/bin/precast", "new", tmp_path / "new")
    assert (tmp_path / "new/precast.json").exists()


@needs("groff")
def test_the_man_page_has_every_command_and_option():
    done = program.execute("groff", "-man", "-Tascii", "-P-cbou", "-rLL=300n", "-ww", program.built("precast.1"))
    assert done.returncode == 0 and not done.stderr
    for command in program.commands():
        section = re.split(r"\n {0,3}\w", done.stdout.split(f"\n   {command}\n")[1])[0]
        options = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", program.run_text(command, "--help").stdout, re.MULTILINE))
        assert options - set(re.findall(r"--[\w-]+", section)) <= {"--json", "--help"}, command
