"""Writes .unitypackage files."""
import gzip
import hashlib
import io
import re
import tarfile


def archive(files, form=tarfile.USTAR_FORMAT):
    """None is a folder."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=form) as tar:
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            info = tarfile.TarInfo(name)
            info.type, info.size = (tarfile.DIRTYPE, 0) if content is None else (tarfile.REGTYPE, len(content))
            tar.addfile(info, io.BytesIO(content or b""))
    return gzip.compress(stream.getvalue(), 1)


def package(assets, form=tarfile.USTAR_FORMAT, start="", ending="\n00"):
    """By pathname. One that is given no .meta gets one."""
    files = {}
    for path, content in assets.items():
        if path.endswith(".meta"):
            continue
        meta = assets.get(f"{path}.meta", f"guid: {hashlib.md5(path.encode()).hexdigest()}\n".encode())
        folder = start + re.search(rb"^guid: (\w+)", meta, re.M)[1].decode()
        files |= {folder: None, f"{folder}/asset.meta": meta, f"{folder}/pathname": path + ending}
        if content is not None:
            files[f"{folder}/asset"] = content
    return archive(files, form)


def package_of_project(root):
    return package({str(path.relative_to(root)): path.read_bytes() if path.is_file() else None
                    for folder in ("Assets", "ProjectSettings") for path in sorted((root / folder).rglob("*"))})
