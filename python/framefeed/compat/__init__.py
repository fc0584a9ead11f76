"""The classes of other libraries under their own names, so that only an import changes."""
