"""The `greenfork` command, for those who installed with pip."""

import os
import sys

from greenfork._errors import GreenforkError
from greenfork._library import command_for, library_environment


def main() -> None:
    try:
        command = command_for("main.js")
    except GreenforkError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    os.execve(command[0], [*command, *sys.argv[1:]], library_environment())


if __name__ == "__main__":
    main()
