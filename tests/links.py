from contextlib import suppress
from pathlib import Path

NO_LINKS = "Wine makes no symbolic links, nor does Windows outside its developer mode"


def linked(name, target):
    """Makes a symbolic link, and says whether it could."""
    with suppress(OSError):
        Path(name).symlink_to(target)
    return Path(name).is_symlink()
