"""Pages as element trees, for the tests that need no browser."""

from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

from yamaa_docs.options import Options
from yamaa_docs.site.jobs import build_site

VOID = {"br", "col", "hr", "img", "input", "link", "meta", "source"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("page")]

    def handle_starttag(self, tag, attributes):
        made = SubElement(self.open[-1], tag, {name: value or "" for name, value in attributes})
        self.open += [] if tag in VOID else [made]

    def handle_endtag(self, tag):
        if tag not in VOID:
            assert self.open.pop().tag == tag

    def handle_data(self, data):
        holder = self.open[-1]
        if len(holder):
            holder[-1].tail = (holder[-1].tail or "") + data
        else:
            holder.text = (holder.text or "") + data


def parse(html):
    """Fails on tags that do not pair up."""
    parser = _Parser()
    parser.feed(html)
    (root,) = parser.open
    return root


def pages(root, *sources, **options):
    """The body of each generated page, by its folder."""
    site = build_site(Options(root, tuple(map(str, sources)), jobs=1, cache=False, **options))
    return {p.folder: parse(p.body + site.pagers.get(p.folder, "")) for p in site.pages}


def text(element):
    return " ".join("".join(element.itertext()).split())


def by_id(page, name):
    return page.find(f".//*[@id='{name}']")


def by_class(page, name):
    return [element for element in page.iter() if name in element.get("class", "").split()]


def rows(table):
    return [["".join(cell.itertext()) for cell in row] for row in table.iter("tr")]


def file_box(page, name):
    """The framed part of a page that shows this file."""
    (box,) = [box for box in by_class(page, "yd-file") if name in map(text, box[0])]
    return box
