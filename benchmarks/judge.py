"""CPU time to judge one typed number, beside math-verify when it is installed.

Run: python benchmarks/judge.py
"""

import importlib.util
import random
import time
from collections.abc import Callable

import sympy

from bayesdrill.answers import judge

ANSWERS = 2000
RIVAL_ANSWERS = 200
SHAPES: dict[str, Callable[[int, int], str]] = {
    "decimal": lambda a, b: f"{a / b:.4f}",
    "fraction": lambda a, b: f"{a}/{b}",
    "percentage": lambda a, b: f"{100 * a / b:.2f}%",
    "scientific": lambda a, b: f"{a / b:.3e}",
    "LaTeX": lambda a, b: rf"\frac{{{a}}}{{{b}}}",
    "arithmetic": lambda a, b: f"({a - 1}+1)/({b - 2}+2)",
    "chain": lambda a, b: f"P(A|B) = {a}/{b} ≈ {a / b:.4f}",
}


def milliseconds_each(check: Callable[[str, sympy.Rational], bool], cases: list[tuple[str, sympy.Rational]]) -> str:
    check(*cases[0])  # builds the grammar
    start = time.process_time()
    for typed, key in cases:
        check(typed, key)
    return f"{1000 * (time.process_time() - start) / len(cases):.3f} ms"


def ours(typed: str, key: sympy.Rational) -> bool:
    return judge(typed, key, kind="probability").verdict == "right"


def math_verify(typed: str, key: sympy.Rational) -> bool:
    from math_verify import parse, verify

    return bool(verify(key, parse(f"${typed}$" if "\\" in typed else typed), float_rounding=3))


def main() -> None:
    rng = random.Random(0)
    pairs = [(rng.randrange(bottom // 10, bottom), bottom) for bottom in rng.sample(range(100, 100_000), ANSWERS)]
    has_rival = importlib.util.find_spec("math_verify") is not None
    print(f"{'typed as':12}{'bayesdrill':14}{'math-verify' if has_rival else '(math-verify is not installed)'}")
    for name, shape in SHAPES.items():
        cases = [(shape(top, bottom), sympy.Rational(top, bottom)) for top, bottom in pairs]
        if not all(ours(typed, key) for typed, key in cases[:RIVAL_ANSWERS]):
            raise SystemExit(f"A right {name} was not judged right.")
        rival = milliseconds_each(math_verify, cases[:RIVAL_ANSWERS]) if has_rival else ""
        print(f"{name:12}{milliseconds_each(ours, cases):14}{rival}")


if __name__ == "__main__":
    main()
