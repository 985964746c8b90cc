"""What rules' queries picked from the sources' tables: rows, groups and totals."""

from qualitygate.agents.digests.layout import inert, sections
from qualitygate.checks.case import Case
from qualitygate.checks.logic.matching import MatchedRow, rule_matches


def rows_digest(case: Case) -> list[str]:
    facts = {item: words for outcome in rule_matches(case) for item, words in outcome.facts.items()}
    rows = [item for item in facts if isinstance(item, MatchedRow)]
    return sections(
        case, rows, lambda row: f"**{inert(row.label)}**" + f": {inert(facts[row])}" * bool(facts[row]), "Of note"
    )
