def m_estimate(count: int, total: int, m: float, p: float) -> float:
    raise NotImplementedError
