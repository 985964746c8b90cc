"""Each step of a run as a Prefect task. Prefect learns its name, its state and counts, and never any text."""

import logging
import re
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from prefect import State, get_client, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.exceptions import ObjectNotFound
from prefect.states import Completed, Crashed, Failed

from qualitygate.agents.writing import Writing
from qualitygate.errors import GateError
from qualitygate.store import RunRecord
from qualitygate.verdict import Result, Verdict

T = TypeVar("T")
QUIET: dict[str, Any] = {"persist_result": False, "log_prints": False, "retries": 0}
"""Whatever the user's Prefect settings say: results and prints hold private text, and the gate retries by itself."""
_NO_CHECK_RAN = "No check ran, because there was nothing to check. The reason is on the dashboard."


@task(cache_policy=NO_CACHE, **QUIET)
def _step(work: Callable[[], State[Any]]) -> State[Any]:
    return work()


def as_task(name: str, work: Callable[[], T]) -> T:
    """The value and any exception pass around Prefect, which would store the exception's message."""
    values: list[T] = []
    errors: list[Exception] = []

    def guarded() -> State[Any]:
        try:
            values.append(work())
        except Exception as error:
            errors.append(error)
            return failed(type(error).__name__)
        return _state_of(values[0])

    _step.with_options(name=name, task_run_name=name)(guarded, return_state=True)
    if errors:
        raise errors[0]
    return values[0]


class _Outcome(GateError):
    """Prefect raises the data of a failed state, and logs that as a crash, though the state has said it all."""


logging.getLogger("prefect.flow_runs").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], _Outcome))
)


def failed(message: str, name: str = "Failed") -> State[Any]:
    return Failed(name=name, message=message, data=_Outcome(message))


def failed_on(error: Exception) -> State[Any]:
    """For what ends a whole flow. An unforeseen error may quote a report, so only standard error gets its words."""
    if isinstance(error, GateError):
        return failed(str(error))
    if isinstance(error, OSError) and error.strerror:
        return failed(f"the results could not be stored: {error.strerror}")
    traceback.print_exception(error)
    return failed(f"an internal error ({type(error).__name__})")


def _state_of(value: object) -> State[Any]:
    if isinstance(value, Writing) and value.failure:
        return failed("no report; the reason is on the dashboard")
    if isinstance(value, Result):
        if value.error:
            return failed("the check could not finish")
        if count := sum(not finding.accepted for finding in value.findings):
            return Completed(name="Flagged", message=f"findings: {count}")
    return Completed()


def publish_badge(verdict: Verdict) -> None:
    finished = {name: result for name, result in verdict.results.items() if not result.error}
    counts: dict[str, int | str] = {f"{name} findings": len(result.findings) for name, result in finished.items()}
    counts |= {name: "did not finish" for name in verdict.results if name not in finished}
    counts |= {f"claims {state}": count for state, count in verdict.coverage if "factcheck" in finished}
    table = "| | Count |\n|---|---|\n" + "".join(f"| {name} | {count} |\n" for name, count in counts.items())
    is_unchecked = bool(verdict.failures) and not finished
    create_markdown_artifact(
        key="qualitygate-" + re.sub(r"[^a-z0-9]+", "-", verdict.agent.lower()),
        markdown=f"# {verdict.agent}: {verdict.badge}\n\n{_NO_CHECK_RAN if is_unchecked else table}",
        description=f"{verdict.badge}; {'no check ran' if is_unchecked else verdict.basis}",
    )


def close_if_lost(record: RunRecord | None) -> None:
    """Prefect would show a run whose process died as running for ever."""
    if record and record.details.get("failure") == "interrupted" and (lost := record.details.get("flow_run")):
        with suppress(ObjectNotFound), get_client(sync_client=True) as client:
            while lost and (run := client.read_flow_run(lost)).state and not run.state.is_final():
                client.set_flow_run_state(lost, Crashed(message="its process ended part-way"), force=True)
                # The flow that called it ran in the same process.
                lost = run.parent_task_run_id and client.read_task_run(run.parent_task_run_id).flow_run_id


def load_block(name: str) -> str:
    from prefect.blocks.system import Secret

    try:
        return str(Secret.load(name).get())  # type: ignore[union-attr]
    except ValueError:
        raise GateError(f"Prefect has no secret block named {name}") from None
