#!/usr/bin/env python
from plagcheck.cli import main

if __name__ == "__main__":
    main()
