"""What every method hands back."""

from dataclasses import dataclass

from cltc_spark.cluster.default.naive_bayes import Topics
from cltc_spark.cluster.paper.kmeans import Centres
from cltc_spark.cluster.shared.cluster_count import Candidate
from cltc_spark.cluster.shared.sums import Tally
from cltc_spark.maths.arrays import Floats
from cltc_spark.models.summary import Convergence


@dataclass(frozen=True)
class Trained:
    clusters: Topics | Centres
    tally: Tally
    singular_values: Floats | None
    candidates: list[Candidate] | None  # if the number of clusters was chosen
    convergence: Convergence
