"""Read a shell command without running it.

`reader.read` is the way in. It is not imported here, because it loads the parser and a call to a
file tool needs none.
"""
