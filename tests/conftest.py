import pytest

from docalc.limits import LIMITS

DEFAULTS = {limit: limit.most for limit in LIMITS.values()}


@pytest.fixture(autouse=True)
def default_limits():
    """Limits last for the process, so an earlier test's change must be taken back."""
    for limit, most in DEFAULTS.items():
        limit.most = most
