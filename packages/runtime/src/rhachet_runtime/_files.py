"""A lock and a write that survive concurrent runs, kills and full disks."""

import os

TEMP_SUFFIX = ".rhachet-tmp"


class locked:
    """`with locked(folder):` waits until no other holder has that folder. Not re-entrant.

    The lock is on the folder itself, so it leaves no file and ends with its process.
    """

    def __init__(self, folder: "str | os.PathLike[str]") -> None:
        self._folder = folder

    def __enter__(self) -> None:
        import errno

        try:
            self._hold(self._folder, os.O_RDONLY)
        except OSError as error:
            if error.errno != errno.EBADF:
                raise
            # NFS locks only what is open for writing.
            self._hold(os.path.join(self._folder, ".rhachet.lock"), os.O_RDWR | os.O_CREAT)

    def __exit__(self, *_: object) -> None:
        os.close(self._fd)

    def _hold(self, path: "str | os.PathLike[str]", flags: int) -> None:
        import fcntl

        self._fd = os.open(path, flags, 0o666)
        try:
            fcntl.flock(self._fd, fcntl.LOCK_EX)
        except BaseException:
            os.close(self._fd)
            raise


def write_atomic(path: "str | os.PathLike[str]", data: bytes, *, executable: bool = False) -> None:
    """Leave the file wholly old or wholly new. Follows a symlink; keeps mode and owner."""
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    os.makedirs(folder, exist_ok=True)
    old = os.stat(target) if os.path.exists(target) else None
    temp = os.path.join(folder, f".{name}.{os.urandom(4).hex()}{TEMP_SUFFIX}")
    fd = os.open(temp, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else 0o666)
    try:
        with open(fd, "wb") as file:
            file.write(data)
            file.flush()
            mode = (old or os.fstat(fd)).st_mode & 0o7777
            if old and os.geteuid() == 0:
                os.fchown(fd, old.st_uid, old.st_gid)
            os.fchmod(fd, mode | (mode & 0o444) >> 2 if executable else mode)
            os.fsync(fd)
        os.replace(temp, target)
    except BaseException:
        if os.path.exists(temp):
            os.unlink(temp)
        raise
