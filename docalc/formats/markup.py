"""The XML formats, told apart by their outermost element."""

from docalc.errors import DocalcError
from docalc.formats import xdsl, xmlbif
from docalc.formats.contents import Contents
from docalc.formats.elements import root_of


def read(text: str) -> Contents:
    """The network in an XMLBIF or XDSL text."""
    root = root_of(text)
    if root.tag == "bif":
        return xmlbif.read(root)
    if root.tag == "smile":
        return xdsl.read(root)
    raise DocalcError(
        f"This XML file opens with <{root.tag}>. docalc reads XMLBIF (<BIF>) and XDSL (<smile>).", root.place
    )
