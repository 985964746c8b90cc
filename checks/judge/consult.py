"""Hands code's review to whichever judge the settings choose."""

from dataclasses import replace

from qualitygate.checks.case import Case
from qualitygate.checks.review import Review
from qualitygate.errors import GateError
from qualitygate.verdict import JudgeRecord


def consult(case: Case, review: Review) -> Review:
    """Never raises: a judge that fails is recorded, and the findings of code stand."""
    name: str = case.settings.judge.name
    if name == "none":
        return review
    try:
        from qualitygate.judges.providers import choose_judge, holds_mail, provider_for

        has_mail = holds_mail(case.settings, [*case.documents, *case.earlier])
        settings, note = choose_judge(case.settings.judge, case.settings.agent, has_mail)
        name = settings.name
        if provider := provider_for(settings):
            from qualitygate.checks.judge.instructed import judge_by_instructions

            return judge_by_instructions(case, review, provider)
        if name == "local":
            from qualitygate.checks.judge.local import judge_locally

            judged = judge_locally(case, review)
            return replace(judged, judge=judged.judge.model_copy(update={"note": note}))
        return review
    except GateError as error:
        return replace(review, judge=JudgeRecord(name=name, error=str(error)))
    except Exception as error:
        # Only the type: a library's message may quote the text that it failed on.
        return replace(review, judge=JudgeRecord(name=name, error=f"the judge crashed ({type(error).__name__})"))
