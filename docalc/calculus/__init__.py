"""The do-calculus: identification, derivations and their checker, hedges and witnesses."""
