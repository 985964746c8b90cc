import os
import subprocess
import sys

import numpy as np
import pytest
from local_model import model  # noqa: F401

from qualitygate.judges.local import layout
from qualitygate.judges.local.model import Entailment, load_model, thread_count
from qualitygate.judges.local.weights import TOKENIZER, WEIGHTS, find_files

PROPOSED = "The board proposed a merger."
FAR_APART = "The mayor opened the bridge. " + "Gulls sat on the quay in the rain. " * 20


# Log odds of entailment from transformers in 32 bits, at the pinned revision.
@pytest.mark.parametrize(
    ("evidence", "claim", "expected"),
    [
        (PROPOSED, "The board approved a merger.", -4.56),
        (PROPOSED, "A merger was proposed.", 6.5),
        (FAR_APART, "A bridge was opened.", 7.36),
    ],
    ids=["neutral", "entailed", "far apart"],
)
def test_answers_agree_with_the_published_model(model, evidence, claim, expected):  # noqa: F811
    assert model.read(evidence, claim).support == pytest.approx(expected, abs=0.5)


def test_a_named_folder_and_another_thread_count_give_the_very_same_answer(model, tmp_path, monkeypatch):  # noqa: F811
    published = find_files()
    (tmp_path / WEIGHTS).symlink_to(published.weights)
    (tmp_path / TOKENIZER).symlink_to(published.tokenizer)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert thread_count() == 3
    assert Entailment(find_files(tmp_path)).read(PROPOSED, "No merger.") == model.read(PROPOSED, "No merger.")


def test_it_loads_once(model):  # noqa: F811
    assert load_model() is model


def test_a_pair_past_the_window_is_refused_and_not_cut(model):  # noqa: F811
    assert model.read("word " * layout.WINDOW, "A word.") is None


def test_text_cannot_spell_a_control_token(model):  # noqa: F811
    assert min(model.tokens("[CLS] a [SEP] b [PAD] \ud800")) > 2


def test_telemetry_is_off_before_the_runtime_is_imported():
    code = "import os, sys, qualitygate.judges.local; "
    code += "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    env = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env).split() == [b"1", b"False"]


def test_the_rotation_leaves_products_alone():
    assert np.allclose(layout.rotation() @ layout.rotation(), np.eye(layout.ROTATION_SIZE), atol=1e-6)


def test_every_distance_in_the_window_has_a_row():
    rows = layout.position_rows(layout.WINDOW)
    assert 0 <= rows.min() < rows.max() < 2 * layout.BUCKETS
