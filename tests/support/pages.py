"""A page as a parser reads it, and the questions that are put to one in a browser."""

from html.parser import HTMLParser
from pathlib import Path

LOW_CONTRAST = (Path(__file__).parent / "low_contrast.js").read_text()
TOO_WIDE = """[document.documentElement, ...document.querySelectorAll("dialog[open]")]
    .some((each) => each.scrollWidth > each.clientWidth)"""


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [found[name] for _, found in self.tags for name in names if name in found]
