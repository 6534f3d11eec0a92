"""The Lark grammars of the language and of the file formats."""
