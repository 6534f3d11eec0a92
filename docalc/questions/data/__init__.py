"""Numbers from data: a formula in the tables is found, and then evaluated on them."""
