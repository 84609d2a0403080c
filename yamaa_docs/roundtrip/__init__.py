"""A workbook's way to a reviewer and back: its hidden marks, and what was written in it."""
