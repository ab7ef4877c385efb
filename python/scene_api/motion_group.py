"""A motion's group and its rules. ``common_rules`` says what becomes of them."""
from __future__ import annotations

from azlmbr._unsupported import refusing

from .common_rules import CommentRule, CoordinateSystemRule, _Data, _Group

__all__ = ["CommentRule", "CoordinateSystemRule", "MotionAdditiveRule", "MotionCompressionSettingsRule", "MotionGroup",
           "MotionRangeRule", "MotionSamplingRule", "MotionScaleRule"]


class MotionGroup(_Group):
    pass


class MotionAdditiveRule(_Data):
    def __init__(self) -> None:
        self.sampleFrame = 0


class MotionScaleRule(_Data):
    def __init__(self) -> None:
        self.scaleFactor = 1.0


class MotionCompressionSettingsRule(_Data):
    pass


class MotionRangeRule(_Data):
    pass


class MotionSamplingRule(_Data):
    pass


__getattr__ = refusing(__name__)
