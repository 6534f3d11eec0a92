from docalc.render.blocks import Grid, Line, Math, Picture, Style
from docalc.render.signs import in_unicode
from docalc.render.text import as_text


def test_wide_characters_keep_a_table_aligned():
    assert as_text([Grid((), [["雨", "1"], ["sun", "2"]])], Style.UNICODE) == "雨   1\nsun  2"


def test_prose_is_wrapped_but_mathematics_is_not():
    words = "word " * 9 + "end"
    assert as_text([Line(words, indent=1)], Style.PLAIN, columns=40).splitlines()[1] == "  word word end"
    assert as_text([Grid((), [["key", words]])], Style.PLAIN, columns=40).splitlines()[1] == "     word word end"
    assert as_text([Line(Math(words))], Style.PLAIN, columns=40) == words


def test_a_name_cannot_control_the_terminal():
    assert as_text([Line("\x1b[2J")], Style.PLAIN) == "?[2J"


def test_a_terminal_shows_the_stand_in_of_a_picture():
    assert as_text([Picture(lambda: "<svg/>", [Line("in words")])], Style.PLAIN) == "in words"


def test_unicode_leaves_names_and_negative_numbers_alone():
    assert in_unicode('A <-> "x->y" _||_ X<-1') == 'A ↔ "x->y" ⫫ X<-1'
