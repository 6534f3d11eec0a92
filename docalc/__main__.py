"""`python -m docalc`."""

from docalc.cli import main

raise SystemExit(main())
