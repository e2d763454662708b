"""Two encoders: a real one from the hub, and a static one that is made here, in model2vec's format."""

import json

import numpy as np
from corpora import WORDS

from cltc_spark.bridge.encoder.coverage import probe_words

REAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def static_model(folder, languages=("en", "de", "es"), seed=0):
    """A word's vector is its meaning's, plus its topic's, plus a little noise."""
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    random, meanings = np.random.default_rng(seed), {}

    def meaning(key):
        return meanings.setdefault(key, random.normal(size=64))

    vectors = {"[UNK]": np.zeros(64)}
    for language in languages:
        for key, phrase in probe_words(language).items():
            for word in phrase.lower().split():
                vectors[word] = vectors.get(word, 0) + meaning(key)
        for topic, words in WORDS[language].items():
            vectors[topic] = meaning(topic)
            for place, word in enumerate(words.lower().split()):
                vectors[word] = meaning((topic, place)) + meaning(topic) + 0.1 * random.normal(size=64)

    tokenizer = Tokenizer(models.WordLevel({word: place for place, word in enumerate(vectors)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.WhitespaceSplit()
    folder.mkdir(exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    save_file({"embeddings": np.array(list(vectors.values()), np.float32)}, folder / "model.safetensors")
    module = {"idx": 0, "name": "0", "path": ".", "type": "sentence_transformers.models.StaticEmbedding"}
    (folder / "modules.json").write_text(json.dumps([module]))
    return folder
