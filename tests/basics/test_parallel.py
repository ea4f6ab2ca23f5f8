import pytest

from bayesdrill.basics.parallel import in_batches, in_parallel


@pytest.mark.parametrize("total", [0, 1, 7, 250])
@pytest.mark.parametrize("per_worker", [1, 3, 40])
def test_results_come_in_order_however_the_work_is_shared(total, per_worker):
    assert list(in_parallel(hex, range(total), total, per_worker=per_worker)) == list(map(hex, range(total)))
    assert list(in_batches(list, range(total), total, per_worker=per_worker)) == list(range(total))


@pytest.mark.parametrize("total", [10, 500])
def test_a_total_that_is_off_loses_no_item(total):
    assert list(in_parallel(hex, range(100), total, per_worker=4)) == list(map(hex, range(100)))
