"""The Skills Space paper's equations, loop by loop and in exact fractions. It shares nothing with the product."""

from collections import Counter
from fractions import Fraction


def skills_space(ads, min_ads):
    """`ads` is one year's list of (group, set of skills)."""
    demand = Counter(skill for _, skills in ads for skill in skills)
    kept = sorted(skill for skill in demand if demand[skill] >= min_ads)
    ads = [(group, skills & set(kept)) for group, skills in ads if skills & set(kept)]
    total = sum(len(skills) for _, skills in ads)

    def rca(skills, skill):
        return Fraction(int(skill in skills), len(skills)) / Fraction(demand[skill], total)

    def both(first, second):
        return sum(rca(skills, first) >= 1 and rca(skills, second) >= 1 for _, skills in ads)

    theta = {(a, b): Fraction(both(a, b), max(both(a, a), both(b, b), 1)) for a in kept for b in kept}
    groups = sorted({group for group, _ in ads if group is not None})
    importance = {}
    for group in groups:
        own = [skills for each, skills in ads if each == group]
        for skill in kept:
            importance[group, skill] = sum(rca(skills, skill) for skills in own) / len(own)
    similarity = {}
    for first in groups:
        for second in groups:
            weights = {(a, b): importance[first, a] * importance[second, b] for a in kept for b in kept}
            similarity[first, second] = sum(weights[pair] * theta[pair] for pair in weights) / sum(weights.values())
    return {
        "demand": {skill: (demand[skill], both(skill, skill)) for skill in kept},
        "theta": theta,
        "importance": importance,
        "similarity": similarity,
    }
