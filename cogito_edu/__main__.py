"""`python -m cogito_edu`, for where pip's scripts are not on the PATH."""

from cogito_edu.cli import main

if __name__ == "__main__":
    main(prog_name="cogito-edu")
