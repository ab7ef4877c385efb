"""Folders. A script's current folder is the project's."""
import os

from ._unsupported import refuse


def __getattr__(name: str) -> str:
    return os.getcwd() if name == "projectroot" else refuse(__name__, name)
