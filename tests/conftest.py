import pytest

from docalc.limits import LIMITS


@pytest.fixture(autouse=True)
def default_limits():
    """Limits last for the process, so one test's change must not reach the next."""
    before = {limit: limit.most for limit in LIMITS.values()}
    yield
    for limit, most in before.items():
        limit.most = most
