"""XML with no entities and a bounded depth."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstringlist

MAX_DEPTH = 100
_PIECE = 2**18


class _Builder(TreeBuilder):
    depth = 0

    def doctype(self, name: str, public: str | None, system: str | None) -> None:
        raise ValueError("it has a DOCTYPE, which annotations do not use; remove that line")

    def start(self, tag: Any, attributes: Any, /) -> Element:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def parse(text: str) -> Element:
    text = text.lstrip()
    try:
        # The parser reports a refusal only at the end of a piece, and scans a token anew with each.
        size = max(_PIECE, len(text) // 64)
        pieces = (text[first : first + size] for first in range(0, len(text), size))
        return fromstringlist(pieces, XMLParser(target=_Builder()))  # type: ignore[arg-type]
    except ParseError as error:
        raise ValueError(f"it is not well-formed XML: {error}") from error
