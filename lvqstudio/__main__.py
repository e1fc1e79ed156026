"""`python -m lvqstudio`."""

import sys

from lvqstudio.cli import main

sys.exit(main())
