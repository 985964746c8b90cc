"""The built-in agents: a model writes where there is one, and otherwise a digest is computed from the sources."""

from collections.abc import Sequence
from html import escape

from qualitygate.agents.budget import fit
from qualitygate.agents.digests import nothing_to_work_from, write_digest
from qualitygate.agents.digests.financial import portfolio_digest
from qualitygate.agents.digests.rows import rows_digest
from qualitygate.agents.writing import Assignment, Writing
from qualitygate.checks.case import Case
from qualitygate.checks.provenance.upstream import rule_to_pass_on, urgent_upstream
from qualitygate.judges.base import Provider, ProviderError
from qualitygate.judges.providers import holds_mail, provider_for
from qualitygate.prompts import load_prompt
from qualitygate.rules import Rule
from qualitygate.sources.model import Document


def run_builtin(assignment: Assignment) -> Writing:
    case = assignment.case
    writer = assignment.config.agents[case.settings.agent].writer
    has_mail = holds_mail(case.settings, case.documents)
    provider = None if writer == "digest" else provider_for(case.settings.judge, case.settings.agent, has_mail)
    if not provider:
        if writer == "model":
            return Writing(failure='writer = "model" needs a judge that can write: name claude, openai or claude-cli')
        return _digest(case)
    try:
        return _ask(provider, assignment)
    except ProviderError as error:
        reason = f"{provider.name} could not write the report: {error}"
        if writer == "model" or assignment.feedback:
            return Writing(failure=reason)
        writing = _digest(case)
        writing.cautions.append(f"{reason}; this is the plain digest")
        return writing


def _digest(case: Case) -> Writing:
    cautions = [reason] if (reason := nothing_to_work_from(case)) else []
    return Writing(write_digest(case).encode(), cautions=cautions, details={"writer": "digest"}, can_improve=False)


def _ask(provider: Provider, assignment: Assignment) -> Writing:
    case, settings = assignment.case, assignment.case.settings
    system = load_prompt("agent").format(task=load_prompt(f"agent_{settings.kind}").strip()) + assignment.skills
    task = "\n\n".join(filter(None, [_task(case), assignment.feedback]))
    # Worked out for the model, so that it need not do the arithmetic.
    figures = "\n\n".join([*rows_digest(case), *(portfolio_digest(case) if settings.kind == "financial" else [])])
    window = settings.context_window or provider.window
    fitted = fit(case, lambda documents: system + _sources(documents, figures) + task, window)
    details = {
        "writer": f"{provider.name} {provider.model}".strip(),
        "budget": fitted.record,
        "dropped": fitted.dropped,
    }
    if fitted.refusal:
        return Writing(failure=f"the agent was not started: {fitted.refusal}", details=details)
    timeout = assignment.config.agents[settings.agent].timeout
    reply = provider.complete(system, task, context=_sources(fitted.documents, figures), deadline=timeout)
    details["tokens"] = {"input": provider.usage.input_tokens, "output": provider.usage.output_tokens}
    cautions = [fitted.warning] if fitted.warning and fitted.dropped else []
    if reply.may_be_cut:
        cautions.append(f"the model may not have seen all the sources: {provider.advice() or 'its window was full'}")
    return Writing(reply.text.encode(), cautions=cautions, details=details)


def _task(case: Case) -> str:
    lines = [f"It is now {case.now:%A %d %B %Y, %H:%M} ({case.settings.timezone})."]
    lines += [f"The source {escape(source.name)} could not be read." for source in case.sources if source.error]
    if rules := [*case.rules, *map(rule_to_pass_on, urgent_upstream(case).values())]:
        lines.append("The reader's rules:")
        lines += [f"- {rule.say}" + (f" ({_test(rule)}: {rule.then})" if rule.has_test else "") for rule in rules]
    return "\n".join([*lines, "Write the report."])


def _test(rule: Rule) -> str:
    return f"each {rule.each} where {rule.when}" if rule.when else f"each row of {rule.query}"


def _sources(documents: Sequence[Document], figures: str) -> str:
    parts = [_render(document) for document in documents]
    if figures:
        parts.append(f"<computed>\n{_inert(figures)}\n</computed>")
    return "<sources>\n" + "\n".join(parts) + "\n</sources>"


def _render(document: Document) -> str:
    sender = " ".join(filter(None, [document.author, document.sender]))
    fields = {"file": document.source, "date": document.published, "from": sender, "to": document.recipients}
    fields |= {"publisher": document.publisher, "url": document.url}
    lines = [f"{name}: {value}" for name, value in (*fields.items(), *document.fields.items()) if value]
    lines += [("> " if passage.quoted else "") + passage.text for passage in document.passages]
    for event in document.events:
        lines.append("; ".join([f"event: {event.sentence}", *(f"{key}: {text}" for key, text in event.fields.items())]))
    for table in document.tables:
        lines += [table.title, *(f"{key}: {value}" for key, value in table.context.items())]
        lines += [" | ".join(row) for row in [table.columns, *table.rows]]
    text = "\n".join(filter(None, lines))
    return f"<{document.kind}>\n{_inert(text)}\n</{document.kind}>"


def _inert(text: str) -> str:
    """No text of a source can close the tag that holds it."""
    return text.replace("<", "&lt;")
