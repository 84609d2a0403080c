"""A study's review workbook, in the sponsor's own template."""
