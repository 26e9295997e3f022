import json
import re

from kb.ontology import updates
from tests.world import World


def test_proposals_are_made_listed_and_answered(nell, tmp_path):
    assert "no text" in nell("proposals", succeeds=False).stderr
    nell("add", World.invent().write(tmp_path)[1])
    listed = json.loads(nell("proposals", "--json").stdout)
    assert {"city", "country", "painter"} <= {each["name"] for each in listed}
    assert all(each["kind"] == "category" and len(each["seeds"]) >= 5 and each["sentences"] for each in listed)

    assert "Did you mean “city”" in nell("proposals", "--accept", "country", "--reject", "citty", succeeds=False).stderr
    assert not updates.current().declarations
    told = nell("proposals", "--accept", "country", "--reject", "city").stderr
    assert [*updates.current().declarations] == ["country"]
    assert re.search(r"^rejected +city ", nell("proposals", "--answered").stdout, re.MULTILINE)
    nell("undo", re.search(r"Accepted country. `nell undo (\d+)", told)[1])
    assert not updates.current().declarations
