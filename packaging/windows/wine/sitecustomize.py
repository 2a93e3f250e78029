"""For the tests only. Wine 8 aborts in CopyFile2, and shutil copies by hand where there is none."""

import _winapi

del _winapi.CopyFile2
