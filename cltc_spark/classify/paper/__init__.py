"""Wu and Lu's methods: naive Bayes, carried through the lexicon and refined by EM."""
