"""The default classifier's tuned numbers.

Unless a comment says otherwise, a number was chosen by a search for the best macro F1 over the tasks in
scripts/benchmark/tasks.toml and tuning_tasks.toml, and then rounded. The letters are those of docs/classification.md.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # Bounds on the driver's work. They were set by time and memory.
    sample_size: int = 5000  # input documents of each language, and labelled ones that EM holds fixed
    most_examples: int = 40_000  # labelled documents in all
    most_class_examples: int = 3000  # of one class in one language
    full_passes: int = 2

    # The first stage.
    svm_penalty: float = 1.5
    feature_idf_power: float = 0.75
    class_balance: float = 0.5  # an example weighs (mean class size / its class's size) to this power
    remove_background: bool = True
    enough_examples: int = 30  # of a class in the input's own language, however many others there are
    enough_classes: float = 0.75  # the share of classes that those examples must cover to go into the SVM

    # α, the weight of the first stage in EM. It is this at a closeness of 0.1, with 1,000 documents and 10 classes.
    transfer_weight: float = 2.7
    closeness_power: float = 2.6
    size_power: float = -0.33
    class_power: float = -0.5
    small_class: float = 22  # (this / a typical class's documents)² is added
    usual_agreement: float = 0.55  # below it, that is multiplied by (this / the agreement of neighbours)²
    tuned_classes: int = 60  # with more, α stops falling with their number, and the temperature rises

    # The neighbours' vote.
    dimensions: int = 100  # of the LSA space; 50 and 200 classify alike
    neighbours: int = 70
    neighbour_weight: float = 19  # β
    neighbour_prior_power: float = 0.3  # at 0 a large class swallows small ones, and at 1 absent classes fill

    # The vote of the input's words.
    word_weight: float = 5  # γ
    smoothing: float = 0.1  # the mass of an imagined use of each word that belongs to no class

    # The starting probabilities, which also limit what a document may teach.
    start_sharpness: float = 0.35
    start_neighbours: float = 2.6
    start_scaling: float = 0.7  # a class's scores are divided by this power of their root mean square

    # A class's presence = expit(bias + margin × its margin + size × log(its size / a typical class's)).
    presence_bias: float = 3.8
    presence_margin: float = 1.6
    presence_size: float = 3.4
    absence_weight: float = 5  # δ: what a class that is not present loses for each unit of margin that it lacks
    least_margin: float = 0.4

    # The score of fitting no class.
    stray_bias: float = -3.9
    stray_threshold: float = 0.65  # × the mean of the documents' best first-stage scores
    unseen_stray_threshold: float = 0.8  # that score itself, in a language without input
    stray_cosine_weight: float = 5
    clear_stray_cosine: float = 0.06  # neighbourhoods of a right class mostly have 0.1 to 0.3
    clear_stray_weight: float = 16.5
    stray_prior_weight: float = 4
    typical_pooling: float = 0.5  # 0 compares a cosine with its own class's, and 1 with that of all classes

    # Reviewed documents, and the choice of those to review next. Chosen by the gain from 100 right labels.
    correction_weight: float = 12  # from 10 classes on. With fewer it is less, or one odd label could turn a cluster
    correction_transfer_weight: float = 0.5  # × α is added
    correction_cube: float = 1.5  # × α, for the cube of the error
    correction_penalty: float = 0.5
    correction_start: float = 0.3  # its part in the starting probabilities; with strays it did harm
    correction_power: float = 2  # the kernel is this power of the cosine
    least_partial_error: float = 0.4  # where few classes have labels, a smaller error is ignored; set by hand
    review_power: float = 4  # a document stands for another by this power of their cosine
    review_floor: float = 0.27  # added to the doubt, as a whole cluster can be wrong with confidence
    review_balance: float = 0.5  # the doubt is divided by this power of the class's size

    # EM's steps.
    step_size: float = 0.9
    step_decay: float = 0.7  # when a step turns back, as similar documents can swap classes for ever
    tolerance: float = 2e-3  # of the share of all probability that a whole step would move

    distillation_penalty: float = 0.1  # small, so that the linear model gives the sample EM's own labels

    # The probabilities. These were fitted to log loss and calibration error.
    tail: float = 2  # ν
    temperature: float = 1.45
    temperature_transfer: float = 0.12  # × α is added
    temperature_small_class: float = 0.08  # × the part of α that small classes add is added too
    temperature_change: float = 0.35  # it is divided by this power of the share of labels that EM kept
    temperature_classes: float = 0.15  # and multiplied by this power of classes / `tuned_classes`, if that is above 1
    rivalry_power: float = 0.3  # of a class's relative size
    first_temperature: float = 0.22  # × α, for the first stage alone
