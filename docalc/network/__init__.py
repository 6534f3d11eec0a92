"""What a model states: variables, arcs, mechanisms, parameters and data."""
