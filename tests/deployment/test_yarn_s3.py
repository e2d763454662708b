"""s3a:// from YARN containers, with a connector that lies on the nodes."""

from deployment import crawl
from deployment.clusters import as_options
from deployment.servers import fetched
from deployment.stores import BUCKET, hadoop_client


def test_jars_on_the_nodes_reach_the_tasks(yarn, s3, local, tmp_path):
    jars = sorted(fetched("s3").glob("*.jar"))
    options = ["--jars", ",".join(f"local:{jar}" for jar in jars), *as_options(s3.spark_properties)]
    with hadoop_client(s3.properties, jars) as client:
        client.put(local.inputs, f"{BUCKET}/inputs")
        yarn.run(*crawl.classify(f"{BUCKET}/inputs", f"{BUCKET}/out"), options=options)
        crawl.assert_same_classification(client.get(f"{BUCKET}/out", tmp_path / "out"), local.classified)
