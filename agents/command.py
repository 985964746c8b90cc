"""An agent that is any program. Its standard output is the report, or a trace that ends in it."""

from contextlib import nullcontext

from qualitygate.agents.budget import weigh
from qualitygate.agents.recording.session import Recording, recorded
from qualitygate.agents.writing import Assignment, Writing
from qualitygate.files import write_atomically
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.processes import run_process

_LOG_BYTES = 100_000
# SIGHUP, SIGINT, SIGKILL and SIGTERM, as Python reports them and as a shell does.
_KILLED = {status for number in (1, 2, 9, 15) for status in (-number, 128 + number)}


def run_command(assignment: Assignment) -> Writing:
    config, settings, secrets = assignment.config, assignment.case.settings, assignment.secrets
    agent = config.agents[settings.agent]
    writing = Writing(details={"writer": "command"})
    if settings.context_window:
        weight = weigh(assignment.case, settings.context_window)
        writing.details["budget"] = weight.record
        if weight.refusal:
            writing.failure = f"the agent was not started: {weight.refusal}"
            return writing
    variables = {name: secrets.fill(value) for name, value in agent.env.items()}
    variables |= {"QUALITYGATE_SOURCES": str(assignment.sources), "QUALITYGATE_FETCHED": str(assignment.fetched)}
    for name, text in {"FEEDBACK": assignment.feedback, "SKILLS": assignment.skills}.items():
        if text:
            write_atomically(path := assignment.workspace / f"{name.lower()}.md", text)
            variables[f"QUALITYGATE_{name}"] = str(path)
    folder, command = config.resolve(agent.cwd or "."), agent.command or []
    plain = nullcontext(Recording(command, variables))
    with recorded(command, variables, secrets, assignment.feedback) if agent.record else plain as recording:
        finished = run_process(
            recording.command,
            timeout=agent.timeout,
            cwd=folder,
            variables=recording.variables,
            secrets=settings.secret_variables,
            max_output=MAX_SOURCE_BYTES,
        )
    writing.log = secrets.hide(finished.stderr)[-_LOG_BYTES:]
    if finished.status in _KILLED and not finished.stopped:
        writing.details["killed"] = True
    if finished.failure:
        last_words = writing.log.decode(errors="replace").strip().rpartition("\n")[2][:300]
        writing.failure = f"the agent {finished.failure}" + (f": {last_words}" if last_words else "")
        writing.log += b"\nIts standard output:\n" + secrets.hide(finished.stdout)[-_LOG_BYTES:]
    else:
        writing.report, writing.trace = finished.stdout, recording.trace
        writing.unpack_trace(secrets)
    return writing
