"""The plugin's dealings with MkDocs' configuration and with other plugins."""
