"""Classification across languages. `fit` chooses a method, and `model` is the classifier that each one makes.

`default/` is the default method, `paper/` has Wu and Lu's, and `teaching/` reads class names and corrections.
"""
