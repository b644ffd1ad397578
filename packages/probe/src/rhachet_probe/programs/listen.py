"""`listen.py CHANNEL PORT COMMAND…`, run first in a new network namespace.

It opens the scripted model's port there, hands the socket to the process outside, and becomes
the command.
"""

import fcntl
import os
import socket
import struct
import sys

SIOCSIFFLAGS, UP_AND_RUNNING = 0x8914, 0x41

with socket.socket(fileno=int(sys.argv[1])) as channel, socket.socket() as listener:
    fcntl.ioctl(listener, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))
    listener.bind(("127.0.0.1", int(sys.argv[2])))
    listener.listen()
    socket.send_fds(channel, [b"."], [listener.fileno()])
os.execv(sys.argv[3], sys.argv[3:])
