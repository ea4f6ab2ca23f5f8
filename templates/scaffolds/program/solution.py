"""The model solution. `bayesdrill verify` runs it, and no handout holds it."""


def m_estimate(count: int, total: int, m: float, p: float) -> float:
    if not 0 <= p <= 1:
        raise ValueError("p is a probability")
    return (count + m * p) / (total + m)
