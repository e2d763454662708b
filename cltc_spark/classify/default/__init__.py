"""The default classifier. docs/classification.md gives the equations, and the code uses its letters.

`fit` runs the steps in order:

1. First stage. `supervision` sorts what the user gave, and `first_stage` trains an SVM in `feature_space`.
2. EM on each language's `sample`. `em` adds the votes of the first stage, the `neighbours` and the words (`word_vote`).
   `strays` scores fitting no class, and `residuals` extends reviewed labels to similar documents.
3. Linear model. `language_fit` runs step 2, and `distillation` turns its scores into word weights.
4. `full_pass` counts the words again over all the input.
5. `review` chooses the rows of review.csv.

A trained model needs only `calibration`, or `version_1` if it was stored in that format.
"""
