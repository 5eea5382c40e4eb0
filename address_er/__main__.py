"""``python -m address_er`` is the ``address-er`` command."""

import sys

from address_er.cli import main

sys.exit(main())
