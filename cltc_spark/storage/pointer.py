"""What an output folder publishes, and the way to it through the folder's pointer."""

from cltc_spark.storage import Storage

MARKER = ".cltc-output"
GLOSSARY, REVIEW, TOPICS = "glossary.csv", "review.csv", "topics.csv"
FORMS = (GLOSSARY, REVIEW, TOPICS)  # for a person to fill in
SEARCH = "search"  # in a run: what `cltc search` needs. It is not published
_TABLES = ("documents", "predictions", "assignments", "clusters", "classification", "trials", "clustering", "rejects")
PUBLISHED = (*_TABLES, "model", "plots", "report.html", "run.json")


def current_run(storage: Storage, output: str) -> str | None:
    """The folder of the last whole run."""
    files, pointer = storage.of(output), f"{output}/current"
    if target := files.link_target(pointer):
        return f"{output}/{target}"
    entry = files.stat(pointer)
    if entry is None:
        return None
    return pointer if entry.is_folder else f"{output}/{storage.read_bytes(pointer).decode().strip()}"


def through_pointer(storage: Storage, path: str) -> str:
    """`DIR/name` as `DIR/runs/ID/name`, which no later run changes. Any other path stays as it is."""
    folder, _, name = path.rpartition("/")
    if name in PUBLISHED and storage.of(path).stat(f"{folder}/{MARKER}") and (run := current_run(storage, folder)):
        return f"{run}/{name}"
    return path
