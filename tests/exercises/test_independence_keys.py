"""The keys of the exercises on independence, against sums over the whole joint table."""

from collections import Counter

import numpy as np
from pytest import approx

from drawn_exercises import drawn, floats


def coin(p):
    return floats([1 - p, p])


def test_independence_check_is_a_table_of_rank_one():
    kinds = Counter()
    for it in drawn("independence-check", seeds=60):
        groups = np.reshape(it.counts, (2, 2, 2))
        for key, table in zip(
            (it.overall, it.first_group, it.second_group), (groups.sum(axis=0), *groups), strict=True
        ):
            assert floats(key) * table.sum() == approx([table[0].sum(), table[:, 0].sum(), table[0, 0]])
        assert (it.independent == "yes") == (np.linalg.matrix_rank(groups.sum(axis=0)) == 1)
        assert (it.conditionally_independent == "yes") == all(np.linalg.matrix_rank(groups) == 1)
        kinds[it.independent, it.conditionally_independent] += 1
    assert len(kinds) == 4
    assert min(kinds.values()) >= 6


def test_common_cause():
    for it in drawn("common-cause"):
        words = ([coin(rate) for rate in rates] for rates in (it.first_word, it.second_word))
        joint = np.einsum("c,ca,cb->cab", coin(1 - it.prior), *words)
        after = joint[:, 1, 1].sum() / joint[:, 1].sum()
        assert floats(it.marginals) == approx([joint[:, 1].sum(), joint[:, :, 1].sum()])
        assert floats(it.within) == approx(joint[:, 1, 1] / joint.sum(axis=(1, 2)))
        assert floats([it.both, it.after_first]) == approx([joint[:, 1, 1].sum(), after])
        assert it.effect == ("rises" if after > joint[:, :, 1].sum() else "falls")
        assert float(it.class_known) == approx(joint[0, 1, 1] / joint[0, 1].sum())


def test_xor():
    a, b, c, r = np.indices((2, 2, 2, 2))
    for it in drawn("xor"):
        joint = coin(it.a)[a] * coin(it.b)[b] * (c == a ^ b) * coin(it.noise)[r ^ c]
        known = b == it.other
        for key, event, condition in [
            (it.given_other, a, known),
            (it.output, c, 1),
            (it.given_output, a, c),
            (it.given_output_and_other, a, c * known),
            (it.clue_likelihoods[0], r, a),
            (it.clue_likelihoods[1], r, 1 - a),
            (it.given_clue, a, r),
            (it.given_clue_and_other, a, r * known),
        ]:
            assert float(key) == approx(np.average(event, weights=joint * condition))
