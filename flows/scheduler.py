"""The process under `qualitygate up` that registers the schedules and starts their runs."""

import sys
from typing import Any

from prefect import get_client, serve
from prefect.client.schemas.filters import FlowFilter, FlowFilterName
from prefect.client.schemas.responses import DeploymentResponse
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from qualitygate.flows.collector import collector_flow
from qualitygate.flows.deployments import deployments
from qualitygate.flows.morning import agent_flow
from qualitygate.settings.config import Config
from qualitygate.settings.last_good import working_config


def serve_schedules(config: Config) -> None:
    served: list[Any] = [
        (agent_flow if "agent" in entry["parameters"] else collector_flow).to_deployment(
            entrypoint_type=EntrypointType.MODULE_PATH,
            name=entry["name"],
            parameters=entry["parameters"],
            schedules=[Cron(own["cron"], timezone=own["timezone"], slug=own["slug"]) for own in entry["schedules"]],
        )
        for entry in deployments(config, str(config.path))
    ]
    _retire_others({deployment.name for deployment in served})
    # Pausing on shutdown would delete the runs that a machine, switched off at their time, makes up for.
    serve(*served, pause_on_shutdown=False, limit=config.parallel, print_starting_message=False)


def _retire_others(names: set[str]) -> None:
    """The deployments of agents that have left the configuration."""
    ours = FlowFilter(name=FlowFilterName(any_=[agent_flow.name, collector_flow.name]))
    with get_client(sync_client=True) as client:
        known: list[DeploymentResponse] = []
        while page := client.read_deployments(flow_filter=ours, offset=len(known)):
            known += page
        for deployment in known:
            if deployment.name not in names and not deployment.work_pool_name:
                client.delete_deployment(deployment.id)


if __name__ == "__main__":
    serve_schedules(working_config(sys.argv[1]))
