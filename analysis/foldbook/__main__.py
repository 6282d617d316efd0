"""`python -m foldbook`."""

import sys

from foldbook.cli.main import main

sys.exit(main())
