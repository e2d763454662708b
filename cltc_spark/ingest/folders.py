"""What the folders on a file's path say about its records: their label, and the values of Hive-style columns."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from cltc_spark.readers.columns import folded_name
from cltc_spark.readers.records import Untyped

_SUBSET = r"(train(ing)?|test(ing)?|dev|val|valid|validation|eval|训练|测试|验证)([-_ ]?(set|data)|集)?"
_PREFIXED_SUBSET = re.compile(rf"(.*[-_ ])?{_SUBSET}", re.IGNORECASE)


def partition_values(folders: Sequence[str], columns: Sequence[str]) -> dict[str, Untyped]:
    """The values that folders named `name=value`, as Spark and Hive partition a table, give to these columns."""
    pairs = (folder.partition("=") for folder in folders if "=" in folder)
    values = {folded_name(unquote(name)): unquote(value) for name, _, value in pairs}
    found = {name: values[folded_name(name)] for name in columns if folded_name(name) in values}
    return {name: Untyped(value.replace("__HIVE_DEFAULT_PARTITION__", "")) for name, value in found.items()}


def folder_labels(paths: Sequence[Sequence[str]], label_column: str | None) -> list[str | None]:
    """A label for each file, from its folders below the given path.

    It is the value of a `label=` folder, or else the first folder that is neither `name=value` nor a data set's
    `train` or `test`.
    """
    plain = [[folder for folder in folders if "=" not in folder] for folders in paths]
    subsets = _subsets({folders[0] for folders in plain if folders})
    columns = [label_column, "label"] if label_column else ["label"]
    labels = []
    for folders, own in zip(paths, plain, strict=True):
        named = partition_values(folders, columns) if len(own) < len(folders) else {}
        if subsets:  # a folder beside them, such as `docs`, is no class either
            own = own[1:] if own and own[0] in subsets else []
        label = next(iter([*named.values(), *own]), None)
        labels.append(str(label) if label else None)
    return labels


def _subsets(names: set[str]) -> set[str]:
    """Those that divide a data set. `train` beside `car` is a class, and so are `blood-test` and `eye-test`."""
    found = set(filter(_PREFIXED_SUBSET.fullmatch, names))
    has_training_set = any(re.search("train|训练", name.lower()) for name in found)
    are_all = found == names and any(re.fullmatch(_SUBSET, name.lower()) for name in found)
    return found if are_all or (has_training_set and len(found) > 1) else set()
