"""What an editor needs: one layout for each file, and the language server."""
