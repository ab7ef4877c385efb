"""Draws how far each result is from its target, as SVG."""
import math
from xml.sax.saxutils import escape

from verdicts import Verdict

WIDTH, TOP, ROW = 980, 56, 17
TARGET_AT, DOUBLING = 600, 56
DOUBLINGS = range(-2, 5)


def doublings_beyond(verdict: Verdict) -> float:
    ratio = max(verdict.ratio, 1e-9)
    beyond = math.log2(verdict.target / ratio if verdict.is_limit else ratio / verdict.target)
    return min(max(beyond, DOUBLINGS[0]), DOUBLINGS[-1])


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(verdict: Verdict, top: int) -> list[str]:
    length = doublings_beyond(verdict) * DOUBLING
    return [text(TARGET_AT + DOUBLINGS[0] * DOUBLING - 10, top + 12, verdict.title, "end"),
            f'<rect x="{TARGET_AT + min(length, 0):.1f}" y="{top + 2}" width="{max(abs(length), 2):.1f}" height="12" '
            f'fill="{"#2f6fb3" if verdict.is_met() else "#d9601f"}"/>',
            text(TARGET_AT + DOUBLINGS[-1] * DOUBLING + 10, top + 12, verdict.figures(), "start")]


def draw(verdicts: list[Verdict]) -> str:
    height = TOP + ROW * len(verdicts) + 10
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" '
             'font-size="12">', '<rect width="100%" height="100%" fill="white"/>',
             text(TARGET_AT + DOUBLING, 20, "How many times better than its target each result is", "middle")]
    for doubling in DOUBLINGS:
        x = TARGET_AT + doubling * DOUBLING
        lines += [f'<path d="M{x} {TOP - 6}V{height - 8}" stroke="{"#ddd" if doubling else "#333"}"/>',
                  text(x, TOP - 12, f"{2 ** doubling:g}" if doubling else "target", "middle")]
    for row, verdict in enumerate(verdicts):
        lines += bar(verdict, TOP + row * ROW)
    return "\n".join([*lines, "</svg>\n"])
