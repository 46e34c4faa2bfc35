"""Fits on Apache Spark. oddsmith.spark.ml has the same as a stage of a pyspark.ml Pipeline."""

from ._driver import fit

__all__ = ["fit"]
