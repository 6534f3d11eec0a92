"""Writes a picture or a document in the form that its file's name asks for."""

from collections.abc import Callable, Mapping

from docalc.errors import DocalcError, listed
from docalc.formats.writing import replace_file


def save_picture(path: str, forms: Mapping[str, Callable[[], str | bytes]]) -> None:
    """Makes and writes the one of the forms, by ending such as `.svg`, that the path ends with."""
    for ending, make in forms.items():
        if path.lower().endswith(ending):
            content = make()
            replace_file(path, [content if isinstance(content, bytes) else content.rstrip("\n") + "\n"])
            return
    raise DocalcError(f"The name {path} does not say which form to write. End it with {listed(forms, 'or')}.")
