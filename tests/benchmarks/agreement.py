"""How far a lake is from the output of peers/single_machine.py."""

import skillshift

_OURS = {
    "pairs": """SELECT least(a.skill, b.skill) AS x, greatest(a.skill, b.skill) AS y, similarity AS value FROM skill_pairs
        JOIN skills a ON a.skill_id = skill_a JOIN skills b ON b.skill_id = skill_b WHERE year = $year""",
    "importance": """SELECT code AS x, skill AS y, importance AS value FROM group_skills JOIN skills USING (skill_id)
        WHERE year = $year AND dimension = 'occupation'""",
    "similarity": """SELECT source AS x, target AS y, similarity AS value FROM group_similarity
        WHERE year = $year AND dimension = 'occupation'""",
}
_THEIRS = {
    "pairs": "least(skill_a, skill_b) AS x, greatest(skill_a, skill_b) AS y, similarity AS value",
    "importance": "code AS x, skill AS y, importance AS value",
    "similarity": "source AS x, target AS y, similarity AS value",
}


def largest_differences(lake, peer):
    """Per table, the largest relative difference over all years. A row on one side only counts against a 0."""
    largest = {}
    for file in sorted(peer.glob("*.parquet")):
        name, year = file.stem.split("-")
        query = f"""
            SELECT max(abs(a - b) / greatest(a, b, 1e-300)) FROM (
                SELECT coalesce(ours.value, 0) AS a, coalesce(theirs.value, 0) AS b
                FROM ({_OURS[name]}) ours FULL JOIN (SELECT {_THEIRS[name]} FROM read_parquet($file)) theirs USING (x, y)
            )
        """
        difference = skillshift.sql(query, {"year": int(year), "file": str(file)}, lake=lake).iloc[0, 0]
        largest[name] = max(largest.get(name, 0), float(difference))
    return largest
