"""An entailment model that runs on this machine, through ONNX Runtime."""

import os
from importlib.util import find_spec

MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
REVISION = "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"

# Both libraries report on their use unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def unavailable() -> str | None:
    """Why it cannot run here, if it cannot."""
    if find_spec("onnxruntime"):
        return None
    return (
        "the local judge is not available on this machine: it needs onnxruntime, which is not built for Intel Macs, "
        "macOS before 14 or Python 3.15; name another judge, such as claude, openai or none"
    )
