"""`cltc run` for spark-submit: the job that a settings file describes."""

import sys

from cltc_spark.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
