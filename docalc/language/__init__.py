"""Gives the syntax tree its meaning: names are resolved, statements are run, commands are dispatched."""
