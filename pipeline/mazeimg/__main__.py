"""`python -m mazeimg`."""

from mazeimg.cli import main

if __name__ == "__main__":
    main()
