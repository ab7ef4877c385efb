"""The type of what O3DE hands to a script."""
from ._unsupported import Strict, refusing

PythonProxyObject = Strict

__getattr__ = refusing(__name__)
