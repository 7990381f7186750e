"""XML with no entities and a bounded depth."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstring

MAX_DEPTH = 100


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
    try:
        return fromstring(text.lstrip(), XMLParser(target=_Builder()))
    except ParseError as error:
        raise ValueError(f"it is not well-formed XML: {error}") from error
