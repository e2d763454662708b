"""`cltc search` for spark-submit, with the same options."""

import sys

from cltc_spark.cli import main

if __name__ == "__main__":
    sys.exit(main(["search", *sys.argv[1:]]))
