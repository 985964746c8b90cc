"""Hands what code left open to whichever judge the settings choose."""

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.errors import GateError
from qualitygate.verdict import JudgeRecord


def consult(case: Case, ledger: Ledger) -> JudgeRecord:
    """Never raises: a judge that fails is recorded, and the findings of code stand."""
    name: str = case.settings.judge.name
    if name == "none":
        return JudgeRecord()
    try:
        from qualitygate.judges.providers import choose_judge, holds_mail, provider_for

        settings, note = choose_judge(
            case.settings.judge, case.settings.agent, holds_mail(case.settings, case.documents)
        )
        name = settings.name
        if provider := provider_for(settings):
            from qualitygate.checks.judging.hearing import Hearing

            return Hearing(case, ledger, provider).hold()
        if name == "local":
            from qualitygate.checks.judging.local import judge_locally

            return judge_locally(case, ledger).model_copy(update={"note": note})
        return JudgeRecord()
    except GateError as error:
        return JudgeRecord(name=name, error=str(error))
    except Exception as error:
        # Only the type: a library's message may quote the text that it failed on.
        return JudgeRecord(name=name, error=f"the judge crashed ({type(error).__name__})")
