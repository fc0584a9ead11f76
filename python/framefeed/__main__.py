"""The framefeed command."""

import signal
import sys

from framefeed import _native


def main() -> int:
    # End on Ctrl-C and on a closed pipe as any command does, without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _native.command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
