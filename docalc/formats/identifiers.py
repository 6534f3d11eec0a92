"""Hugin and GeNIe name a node by an identifier. Any other name is kept beside a stand-in."""

import re

from docalc.errors import listed
from docalc.formats.contents import Contents
from docalc.syntax.spelling import spell_name

# The attribute that holds the real name.
REAL_NAME = "docalc_name"
IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


def identifiers(contents: Contents, keywords: frozenset[str] = frozenset()) -> dict[str, str]:
    """An identifier for each variable. A notice lists those that are not the variable's own name."""
    chosen = {name: name for name in contents.values if IDENTIFIER.fullmatch(name) and name not in keywords}
    taken = {*chosen, *keywords}
    tries: dict[str, int] = {}
    changes = []
    for name in contents.values:
        if name not in chosen:
            stem = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
            word = stem = stem if IDENTIFIER.fullmatch(stem) else f"X{stem}"
            while word in taken:
                tries[stem] = tries.get(stem, 1) + 1
                word = f"{stem}_{tries[stem]}"
            chosen[name] = word
            taken.add(word)
            changes.append(f"{spell_name(name)} as {word}")
    if changes:
        contents.notices.append(f"This format has only plain names, so other tools will show {listed(changes)}.")
    return chosen
