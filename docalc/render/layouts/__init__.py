"""How each kind of answer is laid out, and its JSON fields: one module for each module of `answers`."""
