"""Keeps the gate's own Prefect server from growing. Its own clean-up of runs never starts in a temporary server."""

import os
from datetime import UTC, datetime, timedelta

from prefect import get_client
from prefect.client.schemas.filters import (
    ArtifactFilter,
    ArtifactFilterFlowRunId,
    FlowFilter,
    FlowFilterName,
    FlowRunFilter,
)

from qualitygate.flows import OWN_SERVER

_KEPT = timedelta(days=30)
_MOST_PAGES = 5  # of 200 runs, so that a long history costs no single morning much time


def forget_old_runs() -> None:
    """A server of the user's is the user's to tidy."""
    if not os.environ.get(OWN_SERVER):
        return
    ours = FlowFilter(name=FlowFilterName(like_="qualitygate-"))
    old = FlowRunFilter.model_validate({"expected_start_time": {"before_": datetime.now(UTC) - _KEPT}})
    with get_client(sync_client=True) as client:
        for _ in range(_MOST_PAGES):
            # One that is still scheduled makes up for a machine that was off.
            found = client.read_flow_runs(flow_filter=ours, flow_run_filter=old)
            if not (runs := [run.id for run in found if not (run.state and run.state.is_scheduled())]):
                return
            theirs = ArtifactFilter(flow_run_id=ArtifactFilterFlowRunId(any_=runs))
            for artifact in client.read_artifacts(artifact_filter=theirs):
                client.delete_artifact(artifact.id)
            for run in runs:
                client.delete_flow_run(run)
