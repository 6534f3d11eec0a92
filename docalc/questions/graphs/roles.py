"""The roles that a model gives its variables, as the defaults of a question."""

from docalc.errors import DocalcError, listed
from docalc.network.network import Network


def roles(network: Network, *wanted: str) -> list[tuple[str, ...]]:
    """The exposures, the outcomes, and the members of any further roles. A notice says what was taken."""
    found = {role: network.roles.get(role, ()) for role in ("exposure", "outcome", *wanted)}
    if not (found["exposure"] and found["outcome"]):
        raise DocalcError("Two sides are needed, as in (X, Y), since the model marks no exposure and outcome.")
    taken = (f"{role} {listed(names)}" for role, names in found.items() if names)
    network.notify(f"Using the model's roles: {'; '.join(taken)}.")
    return list(found.values())
