"""Loads a result file in xarray: python3 load.py OUT.h5"""

import sys

import xarray

results = xarray.open_dataset(sys.argv[1])

# Only units with status 1 are done. Others may hold NaN, or the values of a diverged run.
error = abs(results["plain_error"]).where(results["status"] == 1)

print(error.mean("seed").to_dataframe().dropna().to_csv(), end="")
