"""What a search needs of a run's model: how it reads text, its vocabulary, and the links between the languages."""

from dataclasses import dataclass
from typing import Self

from cltc_spark.bridge.term_links import LINKS_FILE, TermLinks
from cltc_spark.models.protocol import Model
from cltc_spark.models.stored import StoredModel
from cltc_spark.storage import Storage
from cltc_spark.storage.pointer import SEARCH
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary


def keep_words(storage: Storage, model: Model, model_folder: str, run: str) -> None:
    """A run of `predict` keeps a copy without the weights, as its model may be replaced or moved."""
    folder, links = f"{run}/{SEARCH}/model", f"{model_folder}/{LINKS_FILE}"
    parameters = {"gloss_language": model.gloss_language}
    StoredModel("search", model.text, model.vocabulary, {}, parameters).save(storage, folder)
    if storage.of(links).stat(links):
        storage.write_bytes(f"{folder}/{LINKS_FILE}", storage.read_bytes(links))


@dataclass(frozen=True)
class RunWords:
    text: TextSettings
    vocabulary: Vocabulary
    links: TermLinks
    reader_language: str

    @classmethod
    def load(cls, storage: Storage, run: str, job: str) -> Self:
        folder = f"{run}/{SEARCH}/model" if job == "predict" else f"{run}/model"
        model = StoredModel.load(storage, folder)
        links = TermLinks.load(storage, folder) or TermLinks.without_links(model.vocabulary)
        return cls(model.text, model.vocabulary, links, model.parameters.get("gloss_language") or "en")
