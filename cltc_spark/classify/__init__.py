"""Classification across languages.

Each method has a package:

    default/    a linear SVM on features that the languages share, refined by EM on the input
    paper/      Wu and Lu's naive Bayes, transferred through the lexicon and refined by EM

The rest is shared:

    fit.py          the entry point: options and a corpus give a `Classifier`
    parameters.py   the methods' numbers, and how each was chosen
    teaching/       what a user gives besides labelled documents: --classes and --reviewed
    model.py        `Classifier`: the result columns and the stored form
    decision.py     scores to probabilities
    linear.py       words to scores
    labels.py       classes, the other label, and their indices
    corrections.py  reviewed labels, which a model repeats
    diagnostics.py  expected accuracy, absent classes and hard pairs
"""
