"""Drawing a book as workbooks, HTML, Markdown and JSON."""
