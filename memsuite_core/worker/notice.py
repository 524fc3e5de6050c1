"""What a forking interpreter tells the suite."""

import struct

NOTICE = struct.Struct("ii")
"""A child's id and its exit status. A notice that comes with a socket announces a new child."""
