import numpy as np
from scipy import stats

from pathdistill.methods.significance import normal_log_tail


def test_the_normal_tail_is_scipys_beyond_where_it_underflows():
    z = np.concatenate([np.linspace(-30, 60, 901), [1e3, 1e6]])
    np.testing.assert_allclose(normal_log_tail(z), stats.norm.logsf(z), 1e-10)
