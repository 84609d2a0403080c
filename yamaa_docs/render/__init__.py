"""Sheets and documents as workbooks, pages and Markdown. Each format escapes its own text."""
