import http.server
import json
import os
import socket
import subprocess
import sys
import threading

import numpy as np
import pytest
from encoders import static_model

from cltc_spark.bridge.encoder.model import Encoder
from cltc_spark.errors import UserError

LOAD = """
import sys
from cltc_spark.cli import main
sys.exit(main(["cluster", "--input", sys.argv[1], "--output", "out", "--encoder", "someone/a-model"]))
"""


class NoSuchModel(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(404)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()

    do_GET = do_HEAD


def failure(port, folder, documents):
    """In a process of its own, as the hub's client reads its address once."""
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(folder / "hub"), "HF_HUB_OFFLINE": "0"}
    command = [sys.executable, "-c", LOAD, str(documents)]
    done = subprocess.run(command, cwd=folder, env=os.environ | hub, capture_output=True, text=True, check=False)
    assert done.returncode == 2 and not (folder / "out").exists()
    [line] = done.stderr.splitlines()
    return line


def test_an_unknown_model_gives_one_line(tmp_path, chinese):
    with http.server.HTTPServer(("127.0.0.1", 0), NoSuchModel) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert failure(server.server_port, tmp_path, chinese).endswith("check the name")
        server.shutdown()


def test_no_network_gives_one_line(tmp_path, chinese):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "the hub does not answer" in failure(closed.getsockname()[1], tmp_path, chinese)


def test_a_models_own_code_is_not_run(tmp_path):
    model = static_model(tmp_path / "model")
    (model / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Module: ...\n")
    (model / "modules.json").write_text(json.dumps([{"idx": 0, "name": "0", "path": ".", "type": "own.Module"}]))
    with pytest.raises(UserError, match="needs code of its own"):
        Encoder.load(str(model))
    assert not (tmp_path / "ran").exists()


def test_a_path_that_holds_no_model_is_refused(tmp_path):
    with pytest.raises(UserError, match="is not a local folder"):
        Encoder.load(str(tmp_path / "missing"))
    with pytest.raises(UserError, match="cannot be loaded"):
        Encoder.load(str(tmp_path))


def test_it_knows_the_languages_that_it_was_made_from(tmp_path):
    encoder = Encoder.load(str(static_model(tmp_path, ("en", "es"))))
    assert list(filter(encoder.knows, ["de", "en", "es", "und", "xx", "zh"])) == ["en", "es"]


def test_each_text_is_encoded_once_and_keeps_its_place(tmp_path):
    encoder = Encoder.load(str(static_model(tmp_path)))
    bank, both, again = encoder.encode(["bank", "bank doctor", "bank"])
    assert encoder.encode(["bank doctor"]).tolist() == [both.tolist()]
    assert bank.tolist() == again.tolist() != both.tolist()
    assert np.linalg.norm(both) == pytest.approx(1, abs=1e-3)
    assert encoder.progress() == (2, 2)
