"""What the gate's own recordings hold beside requests and their answers."""

from qualitygate.traces.model import Record, Trace

NOT_RECORDED = "not_recorded_by_qualitygate"


def accepts(record: Record) -> bool:
    return NOT_RECORDED in record


def read(record: Record, trace: Trace) -> None:
    trace.damage = f"some of the agent's requests are missing: {record[NOT_RECORDED]}"
