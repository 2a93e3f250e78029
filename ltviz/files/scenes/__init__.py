"""The .ltviz format: versioned JSON, described in docs/scene-format.md."""

SUFFIX = ".ltviz"
VERSION = 2
"""Version 2 only adds optional entries, so a version-1 scene is read as it stands, with the empty View."""
