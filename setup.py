"""Lets tools that expect a setup.py build the package. The metadata is in pyproject.toml."""

from setuptools import setup

setup()
