"""`bayesdrill solve` on large inputs, as whole processes. Run `python benchmarks/solve.py`."""

from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from random import Random

from workloads import Cost, bayesdrill, median_of, scratch_folder

ROUNDS = 5
ALARM_EVIDENCE = ["BP=LOW", "CVP=HIGH", "HRBP=HIGH", "EXPCO2=LOW", "PAP=NORMAL", "PRESS=HIGH", "MINVOL=ZERO"]


def write(path: Path, header: str, lines: list[str]) -> str:
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    return str(path)


def write_wide_table(path: Path, rng: Random) -> str:
    """56 MB, written row by row: a child process is charged with the memory that this one had."""
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join([*(f"x{place}" for place in range(18)), "kind", "label"]) + "\n")
        for _ in range(500_000):
            numbers = [f"{rng.random():.3f}" for _ in range(18)]
            file.write(",".join([*numbers, rng.choice("abcd"), rng.choice("pqr")]) + "\n")
    return str(path)


def problems(folder: Path) -> dict[str, list[str]]:
    rng = Random(0)
    rows = [
        f"{','.join(rng.choices('abcd', k=6))},{rng.gauss(50, 9):.3f},{rng.gauss(0, 1):.5f},{rng.choice('pqr')}"
        for _ in range(100_000)
    ]
    table = write(folder / "table.csv", "a,b,c,d,e,f,x,y,label", rows)
    query = ["--query", *(f"{name}=a" for name in "abcdef"), "x=48", "y=0.5", "--gaussian", "x", "--gaussian", "y"]

    words, zipf = [f"word{rank}" for rank in range(20_000)], list(accumulate(1 / rank for rank in range(1, 20_001)))
    long, *messages = (" ".join(rng.choices(words, cum_weights=zipf, k=k)) for k in [2000, *[25] * 5000])
    mail = write(folder / "mail.csv", "text,label", [f"{text},{rng.choice(['spam', 'ham'])}" for text in messages])
    forecasts = [f"{rng.randrange(2)},{rng.random():.6f}" for _ in range(100_000)]

    wide = write_wide_table(folder / "wide.csv", rng)
    two_columns = ["--target", "label", "--query", "x0=0.5", "--gaussian", "x0"]

    pgmpy = find_spec("pgmpy")
    assert pgmpy and pgmpy.origin, "the alarm network comes with pgmpy"
    alarm = str(Path(pgmpy.origin).parent / "utils" / "example_models" / "alarm.bif.gz")
    return {
        "table, 100,000 rows": ["table", table, "--target", "label", *query],
        "table of 56 MB, two of its 20 columns": ["table", wide, *two_columns],
        "multinomial, 5,000 messages, 2,000 words": ["text", mail, "--query", long],
        "Bernoulli, 5,000 messages, 2,000 words": ["text", mail, "--query", long, "--model", "bernoulli"],
        "alarm network, 37 nodes": ["network", alarm, "--query", "HYPOVOLEMIA", "--given", *ALARM_EVIDENCE],
        "metrics, 100,000 forecasts": ["metrics", write(folder / "forecasts.csv", "truth,probability", forecasts)],
    }


def cost(arguments: list[str]) -> Cost:
    return median_of(ROUNDS, lambda _: bayesdrill("solve", *arguments))


if __name__ == "__main__":
    with scratch_folder() as folder:
        for name, arguments in problems(folder).items():
            seconds, megabytes = cost(arguments)
            print(f"{name:44}{seconds:6.2f} s{megabytes:7.0f} MB")
