"""Merging three texts of a level."""
import re

from support.editing import LAID_OUT_BY_HAND

LEVEL = "level.prefab.json"
FILE = f"assets/{LEVEL}"


def changed(text, *replacements):
    for old, new in zip(replacements[::2], replacements[1::2]):
        assert old in text
        text = text.replace(old, new)
    return text


def merge(project, ours, theirs, base=LAID_OUT_BY_HAND):
    for name, text in (("base", base), (FILE, ours), ("theirs", theirs)):
        project.write(name, text)
    return project.run("merge", "base", FILE, "theirs"), (project.root / FILE).read_text()


def settled(text, side):
    return re.sub(r"^<{7} ours\n(.*?)^={7}\n(.*?)^>{7} theirs\n", rf"\{side}", text, flags=re.M | re.S)
