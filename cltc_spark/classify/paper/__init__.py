"""The methods of Wu and Lu, *A Refinement Framework for Cross Language Text Categorization*.

`fit` trains naive Bayes on the labelled documents (`naive_bayes`), carries it through the lexicon (`transfer`), and
refines it by EM on the input (`refinement`). Equation numbers are the paper's, where w_e is a word of the source
language and w_f one of the target language. docs/classification.md lists where the code departs from it.
"""
