"""The classifiers' numbers, with what each does and how it was chosen.

    [F1]        Tuned by a search for the best macro F1 over the tasks in scripts/benchmark/tasks.toml and
                tuning_tasks.toml, and then rounded.
    [review]    Tuned on the gain in macro F1 from 100 right labels.
    [log loss]  Fitted to log loss and calibration error.
    [cost]      Set by time and memory.
    [judgement] Set by judgement. No search over it is on record.
    [paper]     From Wu and Lu's paper.

The letters are those of docs/classification.md. A `ClassVar` is read outside training, so it is the same for every
instance. Numerical guards, and limits on memory or on what is shown, stay beside their use.
"""

from dataclasses import dataclass
from typing import ClassVar

VOCABULARY_SIZE = 200_000  # for both methods, without --vocabulary-size [judgement]


@dataclass(frozen=True)
class DefaultParameters:
    # Bounds on the work.
    sample_size: int = 5000  # input documents of each language, and labelled ones that EM holds fixed [cost]
    max_examples: int = 40_000  # labelled documents in all [cost]
    max_class_examples: int = 3000  # labelled documents of one class in one language [cost]
    full_passes: int = 2  # rounds of EM over all the input, if it is larger than the sample [cost]

    # The first stage: default/first_stage.py, feature_space.py and supervision.py.
    svm_penalty: float = 1.5  # λ in λ ‖w‖² [F1]
    feature_idf_power: float = 0.75  # a feature is weighted by this power of its IDF [F1]
    class_balance_power: float = 0.5  # an example weighs (mean class size / its class's size) to this power [F1]
    remove_background: bool = True  # whether the direction of general text is projected out [F1]
    enough_examples: int = 30  # labels in the input's language that cover a class, whatever else it has [F1]
    min_coverage: float = 0.75  # labels that cover a smaller share of the classes, or of the input, are partial [F1]

    # A small sample's statistics are smoothed with pseudo-documents of general text: default/sample.py.
    pseudo_documents: int = 20  # for the IDF and the strays' threshold [judgement]
    scale_pseudo_documents: int = 2  # for the RMS of the first stage's scores [judgement]
    expected_rms_ratio: float = 2.5  # the RMS of real documents' scores over that of random words' [judgement]
    incidence_floor: float = 1e-4  # added to each word's chance of being in a pseudo-document [judgement]

    # α, the weight of the first stage in EM: `LanguageSample.alpha`.
    base_alpha: float = 2.7  # α at the reference values, without the part for small classes [F1]
    reference_closeness: float = 0.1  # the references only fix the unit of `base_alpha` [judgement]
    reference_documents: int = 1000  # [judgement]
    reference_classes: int = 10  # [judgement]
    reference_words: int = 20  # a sample's *length* is the distinct words of a document, over this [judgement]
    long_words: int = 60  # more words than this add no length [judgement]
    reference_disagreement: float = 0.28  # [judgement]
    closeness_power: float = 2.6  # α rises with the input's likeness to the examples [F1]
    documents_power: float = -0.33  # α falls as the sample grows [F1]
    classes_power: float = -0.5  # α falls with the number of classes [F1]
    length_power: float = 0  # this and the next serve only `WITH_EMBEDDINGS`
    disagreement_power: float = 0  # of 1 - the neighbours' agreement
    tuned_classes: int = 60  # the most in any tuning task. Above it α stops falling, and the temperature rises
    small_class_size: float = 22  # (this / the documents of a typical class)² is added to α [F1]
    usual_agreement: float = 0.55  # that part grows if the neighbours agree less than this [F1]
    min_agreement: float = 0.03  # which bounds that growth [judgement]
    unrelated_agreement: float = 0.28  # below this, EM ended far behind its first stage on small sets of sentences [F1]
    unrelated_alpha: float = 100  # is added to α for each unit of agreement below that [F1]
    unrelated_stray_weight: float = 6  # of that α in the strays' score, if all documents are clear strays [F1]
    unrelated_stray_power: float = 3  # of the share of clear strays, in that term [F1]
    closeness_documents: int = 128  # closeness is a mean over this many input documents [judgement]
    closeness_examples: int = 3  # and over this many nearest examples for each [judgement]

    # The neighbours' vote: default/neighbours.py.
    lsa_dimensions: int = 100  # 50 and 200 classify alike [F1]
    lsa_power_iterations: int = 2  # of the randomised SVD [judgement]
    lsa_oversamples: int = 10  # its spare dimensions [judgement]
    lsa_general_idf_power: float = 0.7  # LSA also weights a word by this power of its IDF in general text [judgement]
    min_relative_norm: float = 0.25  # of the median: a shorter LSA vector is not scaled up to length one [judgement]
    neighbours: int = 70  # k [F1]
    documents_per_neighbour: int = 5  # k is at most the sample's size over this [judgement]
    neighbour_weight: float = 19  # β [F1]
    neighbour_prior_power: float = 0.3  # of n[c]. At 0 large classes take over, and at 1 absent classes fill [F1]
    neighbour_pseudo_count: float = 0.5  # added to n[c], so that an empty class's vote is finite [judgement]

    # The words' vote: default/word_vote.py.
    word_weight: float = 5  # γ [F1]
    word_length_power: float = 0  # γ is multiplied by this power of the length, in `WITH_EMBEDDINGS`
    word_smoothing: float = 0.1  # each word's pseudo-count for no class, which weakens a rare word's vote [F1]
    class_smoothing: float = 0.02  # × the mean class total is added to each, so a tiny class stays small [judgement]
    full_pass_power: int = 3  # a full pass counts by this power of P, so doubtful documents count little [judgement]
    sparse_top_classes: int = 3  # with sparse weights, a document is counted in only this many classes [cost]
    sparse_min_share: float = 0.03  # and a class with a smaller share of a word loses that word [cost]

    # q⁰, the initial posteriors: `EM._initial_posteriors`.
    initial_sharpness: float = 0.35  # the inverse temperature of its softmax [F1]
    initial_neighbour_weight: float = 2.6  # of the neighbours' scores beside a document's own [F1]
    initial_scaling_power: float = 0.7  # a class's scores are divided by this power of their RMS [F1]

    # Whether the input has a class: `em.presence`.
    presence_bias: float = 3.8  # the log odds for a class of typical size with no margin [F1]
    presence_margin_weight: float = 1.6  # per unit of margin [F1]
    presence_size_weight: float = 3.4  # per unit of log relative size [F1]
    margin_pseudo_count: int = 2  # keeps the margin of a class of one document near zero [judgement]
    absence_weight: float = 5  # δ: what an absent class loses for each unit of margin that it lacks [F1]
    min_margin: float = 0.4  # a class with this margin loses nothing [F1]

    # EM's steps: `EM.run`.
    step_size: float = 0.9  # the part of each update that is applied [F1]
    step_decay: float = 0.7  # multiplies the step size whenever an update reverses the last one [F1]
    tolerance: float = 2e-3  # converged when a whole update would move less than this share of the probability [F1]

    # The score of fitting no class: default/strays.py and `LanguageSample.stray_threshold`.
    stray_bias: float = -3.9  # its constant term [F1]
    stray_threshold: float = 0.65  # × the mean of the documents' best first-stage scores [F1]
    unseen_stray_threshold: float = 0.8  # in place of that product, in a language without input [F1]
    stray_cosine_weight: float = 5  # of log(typical cosine / the document's) [F1]
    typical_cosine_pooling: float = 0.5  # 0 takes the typical cosine of the document's class, and 1 that of all [F1]
    cosine_floor: float = 0.006  # added to each cosine, so that its logarithm is finite [judgement]
    clear_stray_cosine: float = 0.06  # a clear stray has less. A right class mostly has 0.1 to 0.3 [F1]
    clear_stray_sharpness: int = 4  # the slope of that soft threshold, in log cosine [judgement]
    clear_stray_pseudo_documents: int = 20  # lowers it for a small sample, whose cosines are lower [judgement]
    clear_stray_weight: float = 16.5  # of the sample's share of clear strays [F1]
    stray_prior_weight: float = 4  # of the log odds of the strays' prior [F1]
    min_stray_prior: float = 0.05  # of strays, and of the rest, so that neither wins by its size alone [judgement]
    stray_hops: int = 3  # a neighbourhood reaches this many steps along the graph [judgement]
    stray_projections: int = 128  # random directions, which give a length to about 6% [judgement]
    min_stray_probability: float = 1e-3  # probabilities are clipped to this and 1 - this before the logit [judgement]
    # The next three act as far as neighbours disagree. Without them, a few hundred headlines nearly all became strays.
    stray_length_power: float = 0.7  # the cosines of short texts are lower, by this power of their words [F1]
    stray_gap_power: float = 0.3  # of the gap to `usual_agreement`, for how much of that is made up for [F1]
    stray_threshold_relief: float = 0.4  # the share of `stray_threshold` that is dropped [F1]
    unrelated_temperature: float = (
        0.1  # with strays, τ grows by this share for each unit of the unrelated α [judgement]
    )
    notable_stray_share: ClassVar[float] = 0.25  # the summary warns from here; clean input has some too [judgement]
    # Without --other-label, confidence is multiplied by 1 - this × stray, since most documents that look stray are only
    # unusual for their class. Models do not store it, so a change alters their answers. [judgement]
    stray_discount: ClassVar[float] = 0.4

    # What fixed documents say about similar ones: default/residuals.py.
    residual_kernel_power: float = 2  # the kernel is this power of the cosine [review]
    residual_penalty: float = 0.5  # λ of the kernel ridge regression [review]
    max_residuals: int = 3000  # documents in that regression, whose time is cubic in them [cost]
    residual_weight: float = 12  # of a residual in the scores [review]
    residual_classes: int = 10  # with fewer the weight is less, or one odd label could turn a cluster [review]
    residual_alpha_weight: float = 0.5  # × α is added to that weight [review]
    residual_cube_weight: float = 1.5  # × α is the weight of the residual's cube [review]
    residual_initial_weight: float = 0.3  # of the offsets in q⁰. With strays it did harm, and is not used [review]
    min_partial_residual: float = 0.4  # if the labels are partial, a smaller residual is ignored [judgement]

    # The choice of documents to review: default/review.py.
    review_rows: int = 300  # the most in review.csv [judgement]
    review_kernel_power: float = 4  # a document represents another by this power of their cosine [review]
    review_floor: float = 0.27  # added to the uncertainty, as a whole cluster can be confidently wrong [review]
    review_balance_power: float = 0.5  # the uncertainty is divided by this power of the class's size [review]

    # With an encoder: default/teacher.py, and `first_scores` and `lsa_vectors` in default/sample.py.
    landmarks: int = 1500  # of the teacher's kernel, whose time is cubic in them [cost]
    kernel_sharpness: float = 1.2  # γ σ² in that kernel. A linear SVM is 0.02 worse on short texts [F1]
    whitening_shrinkage: float = 5  # without whitening, short texts lose about 0.003 [F1]
    teacher_penalty: float = 0.2  # λ of its SVM [F1]
    teacher_rms_ratio: float = 0.5  # the RMS of its scores on a pseudo-document, over that on the examples [judgement]
    teacher_weight: float = 3  # of its scores for a very short text, where those of the words weigh 1 [F1]
    teacher_half_words: int = 25  # at this many distinct words in a document, that weight is halved [F1]
    embedding_share: float = 0.5  # of the cosine by which neighbours are found; LSA has the rest [F1]

    distillation_penalty: float = 0.1  # λ of the ridge regression on EM's scores; small, so that it repeats them [F1]
    far_class_weight: float = 1  # in it, of a class that is far behind the best. It is lower in `WITH_EMBEDDINGS`
    weighted_penalty: float = 0.02  # λ in that case [F1]

    # The probabilities: default/calibration.py, and `_calibrate` in language_fit.py.
    tail_exponent: float = 2  # ν [log loss]
    base_temperature: float = 1.45  # τ, before the four terms below [log loss]
    temperature_alpha_weight: float = 0.12  # × α is added [log loss]
    temperature_small_class_weight: float = 0.08  # × the part of α for small classes is added [log loss]
    temperature_kept_power: float = 0.35  # τ is divided by this power of the share of labels that EM kept [log loss]
    temperature_classes_power: float = 0.15  # and multiplied by this power of `excess_classes` [log loss]
    class_weight_power: float = 0.3  # r[c] is this power of the class's relative size, and at most 1 [log loss]
    first_stage_temperature: float = 0.22  # × α is τ if EM does not run [log loss]

    # The diagnostics of a run: diagnostics.py. A class seems absent if it is below the first, or both of the next two.
    absent_documents: ClassVar[float] = 0.5  # its expected number of rightly labelled documents [judgement]
    absent_share: ClassVar[float] = 0.002  # that number as a share of the input [judgement]
    absent_share_of_mean: ClassVar[float] = 0.05  # and as a share of the mean class size [judgement]
    hard_pair_overlap: ClassVar[float] = 0.1  # the least overlap of two classes that are hard to tell apart [judgement]
    hard_pair_documents: ClassVar[int] = 2  # the least for its numerator, so one document makes no pair [judgement]
    min_rival_probability: ClassVar[float] = 0.1  # less is left out of it, which keeps the tally sparse [judgement]


@dataclass(frozen=True)
class PaperParameters:
    """The paper iterates until the probabilities stay unchanged, and gives no tolerances."""

    min_occurrences: ClassVar[int] = 4  # rarer words are dropped, as in section 4.1 [paper]
    translation_rounds: int = 20  # the most rounds of equations 2 and 4 [judgement]
    translation_tolerance: float = 1e-9  # they stop when no P(w_f|c) changes by this much [judgement]
    tolerance: float = 1e-4  # refinement stops when a round moves less than this share of the probability [judgement]


DEFAULT_PARAMETERS = DefaultParameters()
# With an encoder, the first stage and the neighbours are both better, so their weights were tuned again. [F1]
# The last two are set by calibration error.
WITH_EMBEDDINGS = DefaultParameters(
    base_alpha=2.6,
    closeness_power=2,
    documents_power=0,
    classes_power=-1.15,
    length_power=-0.3,
    disagreement_power=1.5,
    small_class_size=20,
    neighbours=50,
    neighbour_weight=22,
    neighbour_prior_power=0.22,
    word_weight=4,
    word_length_power=0.65,
    initial_scaling_power=1,
    far_class_weight=0.015,
    stray_bias=-2.4,
    clear_stray_cosine=0.05,
    clear_stray_weight=26,
    base_temperature=1.9,
    temperature_alpha_weight=0.085,
)
PAPER_PARAMETERS = PaperParameters()
