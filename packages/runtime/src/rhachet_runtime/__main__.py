import sys

from ._entry import main

sys.exit(main(sys.argv[1:]))
