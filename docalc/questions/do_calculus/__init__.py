"""Questions whose answer is a formula or a proof: identification, single rules, and equations on a graph."""
