"""What a worker tells memsuite beside its replies."""

import struct

NOTICE = struct.Struct("ii")
"""A child's id and its exit status. A notice that comes with a socket announces a new child."""

OWN_LINE = "memsuite| "
"""Starts each line that the worker prints, so that none is taken for the store's alarm."""
