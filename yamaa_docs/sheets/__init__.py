"""The model and its phrases as tables that no format has touched yet."""
