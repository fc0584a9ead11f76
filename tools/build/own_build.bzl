"""Tells framefeed's own build from a consumer's."""

# Only then do the rules use precompiled headers, edit protoc's output and turn warnings on.
IS_OWN_BUILD = not Label("//:BUILD").workspace_root
