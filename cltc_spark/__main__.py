import sys

from cltc_spark.cli import main

sys.exit(main())
