"""The main subjects of the documents that got the label of --other-label. They are the classes that the user lacks.

`find` has the steps in order. docs/classification.md describes the method.
"""
