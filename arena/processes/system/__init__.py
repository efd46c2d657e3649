"""What differs by operating system. Other folders use what lies here, and never `posix/` or `windows/`."""

import os
import sys

IS_WINDOWS = sys.platform == "win32"
# Without it psutil is asked, as on macOS. The variable lets that be tested on Linux.
HAS_PROC = sys.platform == "linux" and os.path.exists("/proc/self/stat") and "ARENA_NO_PROC" not in os.environ
# Set for each bot. A daemon is found by it after it has left its parent.
MARK_VARIABLE = "ARENA_PROCESS"
CHUNK = 1 << 16
