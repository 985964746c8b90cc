"""The Prefect flows, and the processes that serve them. Nothing else imports Prefect."""

import os
import sys

LOOPBACK = "127.0.0.1"
OWN_SERVER = "QUALITYGATE_OWN_PREFECT"
"""Set for the clients of a server that the gate started."""
PYTHON_MODULE = [sys.executable, "-P", "-m"]
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}

# Prefect reads these when it is imported.
for _name, _value in NO_TELEMETRY.items():
    os.environ.setdefault(_name, _value)
