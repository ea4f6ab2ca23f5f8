"""Where and how students' programs are run."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Sandboxing:
    unconfined: bool = False  # run programs even where they cannot be confined
    scheduler: str | None = None  # the address of a Dask cluster
