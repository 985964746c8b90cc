import pytest
from support import write

from qualitygate.errors import GateError
from qualitygate.settings.gates import GateSettings
from qualitygate.skills.library import load_skills
from qualitygate.skills.select import select_for_texts, select_skills
from qualitygate.sources.reading import list_files, read_sources

BEES = (
    "---\nname: bees\ndescription: Hive notes.\ntriggers: [hive, queen, swarm, varroa]\n---\nCount frames, not boxes.\n"
)


def select(folder, *texts, **settings):
    return select_for_texts(texts, GateSettings(**settings), folder)


def test_each_tier_is_loaded_only_when_it_is_called_for(tmp_path, home):
    write(home, {"skills/bees/SKILL.md": BEES})
    assert select(tmp_path, "The archive is in Queensland.").text == ""
    assert select(tmp_path, "Two hives arrived.").text == "Guidance, bees: Hive notes."
    assert select(tmp_path, "A hive.", "A queen.", "A swarm.").loaded == ["bees (summary)"]
    assert select(tmp_path, "The QUEEN left the hive.").text.endswith("Count frames, not boxes.")


def test_bundled_skills_follow_the_sources_and_their_column_names(tmp_path):
    files = {"bill.txt": "Invoice 88 is overdue. Amount due: $40.", "q.json": '[{"id": "A", "previousClose": 4}]'}
    write(tmp_path / "in", files)
    documents = [document for source in read_sources(list_files([tmp_path / "in"])) for document in source.documents]
    assert select_skills(documents, GateSettings(), tmp_path).loaded == ["invoices (full)", "markets (summary)"]


def test_every_bundled_skill_is_loaded_by_its_own_triggers(tmp_path):
    skills = load_skills(GateSettings(), tmp_path)
    assert {"earnings", "invoices", "papers"} <= skills.keys()
    for name, skill in skills.items():
        assert skill.body in select(tmp_path, ". ".join(skill.triggers)).text, name


def test_a_required_skill_is_loaded_in_full_and_a_missing_one_blocks(tmp_path):
    assert select(tmp_path, "nothing relevant", skills=["Papers"]).loaded == ["papers (full)"]
    with pytest.raises(GateError, match="required skill missing: bees"):
        select(tmp_path, "a hive", skills=["bees"])


def test_the_users_skill_replaces_a_bundled_one_however_it_was_saved(tmp_path):
    text = "---\r\nName: Invoices\r\nDescription: Ours.\r\nTriggers: Rechnung, 請求書\r\n---\r\nPay on Fridays.\r\n"
    write(tmp_path, {"mine/invoices/skill.md": text.encode("utf-8-sig")})
    assert select(tmp_path, "本日の請求書です", skill_folders=["mine"]).text == "Guidance, invoices: Ours."


@pytest.mark.parametrize("text", ["No front matter.", "---\nname: a: b: c\n---\n", "---\nname: x\n---\nBody"])
def test_a_broken_skill_is_named(tmp_path, home, text):
    write(home, {"skills/broken/SKILL.md": text})
    with pytest.raises(GateError, match="broken"):
        select(tmp_path, "anything")


def test_a_mistyped_folder_is_named(tmp_path):
    with pytest.raises(GateError, match="skils is not a folder"):
        select(tmp_path, "anything", skill_folders=["skils"])
