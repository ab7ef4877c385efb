"""Completion in the real shells, from the files as they are installed."""
import os
import pathlib
import pty
import select
import shutil
import subprocess

import pytest

from support import program

pytestmark = pytest.mark.packaging

BASH = """source "$1/share/bash-completion/completions/precast"; shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _precast; printf '%s\\n' "${COMPREPLY[@]}" """
# Tab puts all the matches on the line, and Ctrl+T saves that and leaves.
ZSHRC = """fpath=($PREFIX_FOLDER/share/zsh/site-functions $fpath); autoload compinit; compinit -u -d $ZDOTDIR/dump
all_matches() { _main_complete; compstate[insert]=all }; zle -C all_matches complete-word all_matches
leave() { print -r -- $BUFFER >$ZDOTDIR/line; exit }; zle -N leave
bindkey -e; bindkey '^I' all_matches '^T' leave; PROMPT='ready>'
"""


def bash(prefix, words):
    return program.output_of("bash", "-c", BASH, "bash", prefix, *words).split()


def fish(prefix, words):
    script = "set fish_complete_path $argv[1]/share/fish/vendor_completions.d; complete --do-complete $argv[2]"
    lines = program.output_of("fish", "--no-config", "-c", script, prefix, " ".join(words)).splitlines()
    return [line.split("\t")[0] for line in lines if line.startswith(words[-1])]


def zsh(prefix, words):
    folder = pathlib.Path.home()
    (folder / ".zshrc").write_text(ZSHRC)
    ours, theirs = pty.openpty()
    variables = program.environment(ZDOTDIR=str(folder), PREFIX_FOLDER=str(prefix), TERM="vt100")
    with subprocess.Popen(["zsh", "-d", "-i"], stdin=theirs, stdout=theirs, stderr=theirs, env=variables,
                          start_new_session=True) as shell:
        try:
            shown = b""
            while b"ready>" not in shown:
                assert select.select([ours], [], [], 60)[0], shown
                shown += os.read(ours, 4096)
            os.write(ours, " ".join(words).encode() + b"\t\x14")
            shell.wait(60)
        finally:
            shell.kill()
            os.close(ours)
            os.close(theirs)
    return [word for word in (folder / "line").read_text().split()[len(words) - 1:] if word != words[-1]]


@pytest.mark.parametrize("shell", [bash, zsh, fish])
def test_it_completes_commands_their_own_options_and_paths(shell, installed, tmp_path, monkeypatch):
    if not shutil.which(shell.__name__):
        pytest.skip(f"needs {shell.__name__}")
    monkeypatch.setenv("PATH", f"{installed}/bin:{os.environ['PATH']}")
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "work/bridges").mkdir(parents=True)
    (tmp_path / "work/boat.fbx").touch()
    monkeypatch.chdir(tmp_path / "work")

    def complete(*words):
        return sorted(each.rstrip("/") for each in shell(installed, ["precast", *words]))

    assert complete("") == sorted(program.commands())
    assert complete("-C", "build", "-j", "2", "ex") == ["explain", "export"]
    assert complete("build", "--cach") == ["--cache", "--cache-read-only"]
    assert complete("cache", "--l") == ["--limit"] and complete("mv", "--inc") == ["--include"]
    assert complete("watch", "--a") == []
    # Where there is no other choice, bash adds paths by itself.
    assert complete("inspect", "b") == ([] if shell is bash else ["boat.fbx", "bridges"])
    assert complete("-C", "b") == ([] if shell is bash else ["bridges"])
