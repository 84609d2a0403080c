"""Plain-language review pages and Excel mapping specs for yamaa specifications."""

__version__ = "0.2.0"
