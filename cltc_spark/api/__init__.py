"""The Python interface: `run` for whole jobs, and Spark ML stages for DataFrames."""
