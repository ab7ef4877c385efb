"""Each measured ratio against its target."""
from typing import NamedTuple


class Verdict(NamedTuple):
    title: str
    ratio: float
    target: float
    is_limit: bool
    is_strict: bool

    def is_met(self) -> bool:
        if self.ratio == self.target:
            return not self.is_strict
        return self.ratio < self.target if self.is_limit else self.ratio > self.target

    def figures(self) -> str:
        return f"{self.ratio:.3g}x, {'limit' if self.is_limit else 'target'} {self.target:g}"


given: list[Verdict] = []


def give(verdict: Verdict) -> bool:
    given.append(verdict)
    print(f"  {verdict.title}: {verdict.figures()}{'' if verdict.is_met() else '  MISSED'}", flush=True)
    return verdict.is_met()


def at_least(title: str, ratio: float, target: float, strictly: bool = False) -> bool:
    return give(Verdict(title, ratio, target, False, strictly))


def at_most(title: str, ratio: float, limit: float, strictly: bool = False) -> bool:
    return give(Verdict(title, ratio, limit, True, strictly))
