"""`cltc demo`."""

from pathlib import Path

from cltc_spark.commands import classify, cluster
from cltc_spark.settings import ClassifyJob, ClusterJob, DemoJob

SAMPLE = Path(__file__).parents[1] / "sample"


def run(options: DemoJob) -> None:
    english, chinese, output = (SAMPLE / "english").as_uri(), (SAMPLE / "chinese").as_uri(), options.output.rstrip("/")
    print("The sample's pages and labels are model-written. They show the workflow, not the quality.")
    print("\nClassifying Chinese pages with English labels", flush=True)
    classify.run(ClassifyJob(labelled=(english,), input=(chinese,), output=f"{output}/classify"))
    print("\nClustering the pages of both languages, without their labels", flush=True)
    cluster.run(ClusterJob(input=(english, chinese), output=f"{output}/cluster"))
