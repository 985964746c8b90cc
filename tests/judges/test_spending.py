import json
from datetime import UTC, datetime, timedelta

from support import run, write

from qualitygate.judges.tokens import DailyTokens, Tokens


def test_stats_and_doctor_show_a_months_tokens_and_their_cost(home):
    today = datetime.now(UTC).date()
    for back in (0, 20, 40):
        DailyTokens("claude", today - timedelta(days=back)).settle(
            0, "big", Tokens(1_000_000, 100_000, 500_000, 200_000)
        )
    DailyTokens("openai").settle(0, "small", Tokens(7, 3))
    old = {f"judge/tokens_claude_{today - timedelta(days=3)}.json": '{"format_version": 1, "tokens": 900}'}
    settings = 'judge = "none"\nprices.big = { input = 2, output = 10 }\n[agents.notes]\nsources = ["a.txt"]\n'
    write(home, old | {"qualitygate.toml": settings, "a.txt": "The pier is open."})
    for command in ("stats", "doctor"):
        printed = run(command).stdout
        assert "claude big: 3,400,000 tokens in, 200,000 out, cost 7.20" in printed  # 4 + 2 + 0.2 + 1
        assert 'small: 7 tokens in, 3 out, no price; set prices."small"' in printed
        assert "claude: up to 900 more tokens" in printed
    assert [each["cost"] for each in json.loads(run("stats", "--json").stdout)["spending"]] == [None, 7.2, None]
