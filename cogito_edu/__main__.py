"""`python -m cogito_edu`, for where pip's scripts are not on the PATH."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the current folder first on the path, and it may hold a student's `random.py`.
    if sys.path[:1] == [os.getcwd()]:
        del sys.path[0]

    from cogito_edu.cli import main

    main(prog_name="cogito-edu")
