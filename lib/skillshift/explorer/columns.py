"""What things are called on axes, in tips and in tables, and how numbers are written (in d3-format's terms)."""

import re

_COUNT, _SHARE, _CHANGE, _SCORE = ",.0f", ".1%", "+.0%", ".3f"
_WORDS = {
    "source": ("From code", ""),
    "source_title": ("From", ""),
    "target": ("To code", ""),
    "target_title": ("To", ""),
    "occupation": ("Code", ""),
    "title": ("Occupation", ""),
    "year": ("Year", "d"),
    "rank": ("Rank", "d"),
    "salary": ("Pay per year", _COUNT),
    "salary_change": ("Change in pay", _CHANGE),
    "demand": ("Demand", _COUNT),
    "demand_change": ("Change in demand", _CHANGE),
    "education_years": ("Years of education", ".1~f"),
    "experience_years": ("Years of experience", ".1~f"),
    "education_gap": ("More years of education", "+.1~f"),
    "experience_gap": ("More years of experience", "+.1~f"),
    "probability": ("Share of movers", _SHARE),
    "thin": ("Thin evidence", ""),
    "share_of_ads": ("Share of ads", _SHARE),
    "importance": ("Importance", ",.3r"),
    "distance": ("Distance", ".3~f"),
    "similarity": ("Similarity", ".3r"),
    "score": ("Score", _SCORE),
    "epsilon": ("Temperature", ".3~r"),
    "kl": ("KL divergence", _SCORE),
    "kl_low": ("95% interval from", _SCORE),
    "kl_high": ("95% interval to", _SCORE),
    "explained": ("Share explained", _SHARE),
    "observed": ("Observed movers", ",.4~r"),
    "fitted": ("Fitted movers", ",.4~r"),
    "extra_workers": ("Extra workers", _COUNT),
    "extra_leavers": ("Extra leavers", _COUNT),
    "extra_arrivals": ("Extra arrivals", _COUNT),
    "value": ("Value", _SCORE),
    "std": ("Standard deviation", _SCORE),
    "dataset": ("Tested on", ""),
    "cohens_d": ("Cohen's d", ".2f"),
    "t_statistic": ("t statistic", ".1f"),
    "p_value": ("p-value", ".2~g"),
    "true_positive_rate": ("Real moves called real", ".0%"),
    "false_positive_rate": ("Random moves called real", ".0%"),
    "accuracy_without": ("Accuracy without it", _SHARE),
    "gain": ("Share of gain", _SHARE),
    "adoption": ("Adoption index", ".2f"),
    "adoption_low": ("95% interval from", ".2f"),
    "adoption_high": ("95% interval to", ".2f"),
    "seed_share": ("Ads with a seed skill", _SHARE),
    "contribution": ("Share of the index", _SHARE),
    "growth": ("Change", "+,.0%"),
    "growth_low": ("95% interval from", "+,.0%"),
    "growth_high": ("95% interval to", "+,.0%"),
    "from_adoption": ("Index before", ".2f"),
    "to_adoption": ("Index after", ".2f"),
    "from_year": ("From", "d"),
    "to_year": ("To", "d"),
    "previous_share": ("Share a year before", _SHARE),
    "net_change": ("Change in employment", "+,.0f"),
    "gating": ("Gating", "+.2f"),
    "risk": ("Score, from 0 to 1", ".2f"),
    "percentile": ("Percentile", ".0%"),
    "risk_percentile": ("Jobs with less automation risk", ".0%"),
    "held_out_f1": ("Macro F1 on unseen labels", ".2f"),
    "importance_percentile": ("Percentile of importance", ".0%"),
    "distance_percentile": ("Percentile of distance", ".0%"),
    "colour": ("Colour by", ""),
    "real_moves": ("Real moves", _SHARE),
    "random_moves": ("Random moves", _SHARE),
    "predicted_share": ("Predicted share of movers", _SHARE),
    "observed_share": ("Observed share", _SHARE),
    "share": ("Share", _SHARE),
    "unmatched_share": ("Unmatched", _SHARE),
} | {
    name: (name.capitalize(), _COUNT)
    for name in (
        "ads",
        "examples",
        "employment",
        "respondents",
        "read",
        "kept",
        "filtered",
        "duplicates",
        "rejected",
        "rows",
    )
}


def label(column: str) -> str:
    return _WORDS[column][0] if column in _WORDS else column.replace("_", " ").capitalize()


def grouping(dimension: str) -> str:
    """`industry_2` is `industry (2 digits)`."""
    return re.sub(r"_(\d+)$", r" (\1 digits)", dimension).replace("_", " ")


def provenance(labels: str, held_out_f1: float) -> str:
    return f"taught by {labels}; macro F1 {held_out_f1:.2f} on unseen labels"


def number_format(column: str) -> str:
    return (_WORDS[column][1] if column in _WORDS else "") or ",.4~r"
