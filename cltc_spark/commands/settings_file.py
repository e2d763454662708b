"""A job from a TOML file."""

import tomllib

from cltc_spark.engine.session import Engine
from cltc_spark.errors import UserError
from cltc_spark.settings import JOBS, Options
from cltc_spark.text.decoding import decode


def read_settings(given: str) -> tuple[str, Options]:
    """Keys are the options' names. A relative path is taken from the working folder, as on the command line."""
    storage = Engine("cltc run").storage()
    path = storage.locate_small_file(given)
    entry = storage.of(path).stat(path)
    if entry is None or entry.is_folder:
        raise UserError(f"there is no settings file {given}: check the path")
    try:
        values = {
            key.replace("-", "_"): value for key, value in tomllib.loads(decode(storage.read_bytes(path))).items()
        }
        job = values.pop("job", None)
        if not isinstance(job, str) or job not in JOBS:
            raise UserError(f"`job` must be one of {', '.join(JOBS)}")
        return job, JOBS[job].from_mapping(values)
    except (tomllib.TOMLDecodeError, UserError) as error:
        raise UserError(f"{given}: {error}") from None
