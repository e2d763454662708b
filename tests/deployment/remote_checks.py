"""What must hold on any Hadoop file system. A test module gives the `site`."""

import random
from dataclasses import dataclass

import pytest
from corpora import documents, record_of, write_lines
from deployment import crawl
from deployment.clusters import Cluster, Sabotage
from deployment.servers import hadoop_clients_in, wait_until
from deployment.stores import ACCESS_KEY, SECRET_KEY, Client

from cltc_spark.errors import UserError
from cltc_spark.storage.hadoop import HadoopFileSystem


@dataclass
class Site:
    cluster: Cluster
    client: Client
    home: str  # a URI

    @property
    def inputs(self):
        return f"{self.home}/inputs"


class FileChecks:
    @pytest.fixture
    def files(self, site):
        return HadoopFileSystem(site.client.jvm, site.client.configuration)

    @pytest.fixture
    def folder(self, site, request):
        return f"{site.home}/{request.node.name}/文件 a%20b#c+d"

    def test_a_large_file_is_read_from_any_place(self, files, folder):
        data = random.Random(0).randbytes(9_000_000)
        files.write(f"{folder}/large", lambda file: file.write(data))
        assert files.read(f"{folder}/large").to_pybytes() == data
        with files.open(f"{folder}/large") as stream:
            for place in (8_999_990, 5, 4_194_300, 9_000_001):
                stream.seek(place)
                assert stream.read(5_000_000) == data[place : place + 5_000_000]

    def test_a_file_is_replaced_whole_and_gets_a_new_version(self, files, folder):
        def fail(file):
            file.write(b"half")
            raise ZeroDivisionError

        files.write(f"{folder}/a", lambda file: file.write(b"one"))
        first = files.stat(f"{folder}/a")
        files.write(f"{folder}/a", lambda file: file.write(b"two"))
        with pytest.raises(ZeroDivisionError):
            files.write(f"{folder}/a", fail)
        (listed,) = files.children(folder)
        assert (listed.path, listed.size, files.read(listed.path).to_pybytes()) == (f"{folder}/a", 3, b"two")
        assert first.version != listed.version == files.stat(listed.path).version

    def test_files_are_copied_renamed_matched_and_deleted(self, files, folder):
        files.write(f"{folder}/old/empty.txt", lambda file: None)
        files.copy(f"{folder}/old/empty.txt", f"{folder}/old/copy.csv")
        files.rename(f"{folder}/old", f"{folder}/new")
        found = [entry.path for entry in sorted(files.glob(f"{folder}/*/*.{{txt,csv}}"))]
        assert found == [f"{folder}/new/copy.csv", f"{folder}/new/empty.txt"]
        files.delete(f"{folder}/new")
        assert (files.stat(f"{folder}/new"), files.glob(f"{folder}/*/*")) == (None, [])

    def test_what_is_missing_is_as_on_a_local_disk(self, files, folder):
        files.write(f"{folder}/file", lambda file: None)
        for path in (f"{folder}/missing", f"{folder}/file/below"):
            assert (files.stat(path), files.children(path), files.glob(f"{path}/*")) == (None, [], [])
            files.delete(path)
            with pytest.raises(FileNotFoundError):
                files.open(path)
        assert files.children(f"{folder}/file") == []

    def test_the_root_is_not_taken_for_the_home_folder(self, site, files):
        root = "/".join(site.home.split("/")[:3])
        assert files.real_path(root) == files.real_path(f"{root}/") == root
        assert any(site.home.startswith(entry.path) for entry in files.children(root))

    def test_an_unknown_scheme_is_a_mistake_of_the_user(self, files):
        with pytest.raises(UserError, match="no connector for hfds:///crawl"):
            files.stat("hfds:///crawl")


class JobChecks:
    @pytest.fixture(scope="class")
    @classmethod
    def first(cls, site, local, tmp_path_factory):
        """A first run, during which a second is refused."""
        folder, output = tmp_path_factory.mktemp("first"), f"{site.home}/结果 out"
        sabotage, job = Sabotage(folder, "stall"), crawl.classify(site.inputs, output)
        with site.cluster.start(*job, "--verbose", options=sabotage.options) as running:
            running.wait_until(lambda: sabotage.was_taken("stall"))
            assert hadoop_clients_in(site.cluster.folder)
            for process in (running, *site.cluster.servers):
                assert process.listening_addresses() <= {"127.0.0.1"}
            site.cluster.run(*job, status=75)
            sabotage.give("resume")
            running.finish()
        return output, site.client.get(output, folder / "out")

    def test_labels_are_those_of_local_mode_although_a_second_run_was_refused(self, site, first, local):
        crawl.assert_same_classification(first[1], local.classified)
        assert f"is at work on {first[0]}" in site.cluster.logs()

    def test_a_stored_model_gives_the_same_labels(self, site, first, local, tmp_path):
        output = f"{site.home}/predicted"
        words = ["--model", f"{first[0]}/model", "--input", f"{site.inputs}/{crawl.CRAWL}", "--output", output]
        site.cluster.run("predict", *words)
        crawl.assert_same_predictions(site.client.get(output, tmp_path / "out"), local.classified)

    def test_a_later_run_from_a_settings_file_reuses_blocks_and_refreshes_the_copies(self, site, first, tmp_path):
        added = documents("zh", 1, seed=9)
        site.client.put(write_lines(tmp_path / "new.jsonl", added, without=["label"]), f"{site.home}/new.jsonl")
        (tmp_path / "job.toml").write_text(
            f'job = "classify"\noutput = "{first[0]}"\nlexicon = "{site.inputs}/lexicon.tsv"\n'
            f'labelled = ["{site.inputs}/labelled.jsonl"]\n'
            f'input = ["{site.inputs}/{crawl.CRAWL}", "{site.home}/new.jsonl"]\n',
            encoding="utf-8",
        )
        site.client.put(tmp_path / "job.toml", f"{site.home}/job.toml")
        site.cluster.run("run", f"{site.home}/job.toml")

        output = site.client.get(first[0], tmp_path / "out")
        record, run = record_of(output), output / (output / "current").read_text()
        assert (record["files_read"], record["files_reused"]) == (1, crawl.FILES)
        assert record == record_of(run)
        expected = crawl.answers(first[1] / "predictions", "label") | {new["id"]: new["label"] for new in added}
        assert crawl.answers(output / "predictions", "label") == crawl.answers(run / "predictions", "label") == expected

    def test_clusters_are_those_of_local_mode(self, site, clustered, tmp_path):
        site.cluster.run(*crawl.cluster(site.inputs, f"{site.home}/clustered"))
        crawl.assert_same_clustering(site.client.get(f"{site.home}/clustered", tmp_path / "out"), clustered)

    def test_no_secret_is_in_the_output_or_the_logs(self, site, first):
        written = b"".join(path.read_bytes() for path in first[1].rglob("*") if path.is_file())
        said = site.cluster.logs()
        assert b"<!doctype html>" in written.lower() and "Finished task" in said
        for secret in (ACCESS_KEY, SECRET_KEY):
            assert secret.encode() not in written
            assert [line for line in said.splitlines() if secret in line] == []

    def test_no_hadoop_client_outlives_its_job(self, site, first):
        wait_until(lambda: not hadoop_clients_in(site.cluster.folder), seconds=120)
