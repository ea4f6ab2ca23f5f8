"""`bayesdrill solve` on large inputs, as whole processes. Run `python benchmarks/solve.py`."""

from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from random import Random

from workloads import bayesdrill, median_of, scratch_folder

ROUNDS = 5
ALARM_EVIDENCE = ["BP=LOW", "CVP=HIGH", "HRBP=HIGH", "EXPCO2=LOW", "PAP=NORMAL", "PRESS=HIGH", "MINVOL=ZERO"]


def write(path: Path, header: str, lines: list[str]) -> str:
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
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

    pgmpy = find_spec("pgmpy")
    assert pgmpy and pgmpy.origin, "the alarm network comes with pgmpy"
    alarm = str(Path(pgmpy.origin).parent / "utils" / "example_models" / "alarm.bif.gz")
    return {
        "table, 100,000 rows": ["table", table, "--target", "label", *query],
        "multinomial, 5,000 messages, 2,000 words": ["text", mail, "--query", long],
        "Bernoulli, 5,000 messages, 2,000 words": ["text", mail, "--query", long, "--model", "bernoulli"],
        "alarm network, 37 nodes": ["network", alarm, "--query", "HYPOVOLEMIA", "--given", *ALARM_EVIDENCE],
        "metrics, 100,000 forecasts": ["metrics", write(folder / "forecasts.csv", "truth,probability", forecasts)],
    }


def seconds(arguments: list[str]) -> float:
    return median_of(ROUNDS, lambda _: bayesdrill("solve", *arguments)).seconds


if __name__ == "__main__":
    with scratch_folder() as folder:
        for name, arguments in problems(folder).items():
            print(f"{name:44}{seconds(arguments):6.2f} s")
