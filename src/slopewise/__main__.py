import sys

from slopewise.cli import main

sys.exit(main())
