"""What an ad consists of, and how vendors lay it out."""

from dataclasses import replace

from skillshift.errors import SkillshiftError
from skillshift.inputs.fields import Field, Layout
from skillshift.inputs.formats.raw import Need
from skillshift.inputs.reading import Reading, choose_layout, plan_reading
from skillshift.lake.tables.ads import ADS
from skillshift.project import Project
from skillshift.settings.ads import Ads
from skillshift.text.pretrained import located

FIELDS = (
    Field("ad_id", "id"),
    Field("posted_date", "date", required=True),
    Field("skills", "list", required=True, aliases=("skill",)),
    Field("occupation", "code"),
    Field("occupation_title", "text"),
    Field("title", "text"),
    Field("industry", "code"),
    Field("region", "text"),
    Field("employer", "text"),
    Field("salary", "amount", missing=("0",)),
    Field("pay_period", "text"),
    Field("education_years", "number", bounds=(0, 30)),
    Field("experience_years", "number", bounds=(0, 60)),
)
_TEXT = Field("text", "prose", aliases=("description", "job_description", "body", "html"))

LAYOUTS = {
    "lightcast": Layout(
        columns={
            "ad_id": ("ID",),
            "posted_date": ("POSTED",),
            "skills": ("SKILLS_NAME",),
            "occupation": ("SOC_2021_5", "SOC_5"),
            "occupation_title": ("SOC_2021_5_NAME", "SOC_5_NAME"),
            "title": ("TITLE_NAME",),
            "industry": ("NAICS2", "NAICS_2022_2"),
            "region": ("STATE_NAME",),
            "employer": ("COMPANY_NAME",),
            "salary": ("SALARY",),  # Already yearly, whatever ORIGINAL_PAY_PERIOD says.
            "education_years": ("MIN_EDULEVELS",),
            "experience_years": ("MIN_YEARS_EXPERIENCE",),
        },
        missing={
            "occupation": ("99-9999",),
            "occupation_title": ("Unclassified Occupation",),
            "title": ("Unclassified",),
            "industry": ("99",),
            "employer": ("Unclassified",),
            "education_years": ("99",),
        },
        recode={"education_years": {"0": 12, "1": 14, "2": 16, "3": 18, "4": 21}},
    ),
    "lightcast_uk": Layout(
        columns={
            "ad_id": ("ID",),
            "posted_date": ("POSTED",),
            "skills": ("SPECIALIZED_SKILLS_NAME", "COMMON_SKILLS_NAME", "SOFTWARE_SKILLS_NAME", "CERTIFICATIONS_NAME"),
            "occupation": ("SOC_4",),
            "occupation_title": ("SOC_4_NAME",),
            "title": ("TITLE_NAME",),
            "industry": ("UK_SIC_2",),
            "region": ("NUTS1_NAME",),
            "employer": ("COMPANY_NAME",),
        },
        missing={"title": ("Unclassified",), "employer": ("Unclassified",)},
    ),
    "burning_glass": Layout(
        columns={
            "ad_id": ("BGTJobId",),
            "posted_date": ("JobDate",),
            "skills": ("Skill",),
            "occupation": ("SOC",),
            "occupation_title": ("SOCName",),
            "title": ("CleanTitle",),
            "industry": ("Sector",),
            "region": ("State",),
            "salary": ("MinSalary", "MaxSalary"),
            "education_years": ("Edu",),
            "experience_years": ("Exp",),
        },
        quoted=False,
    ),
}


def ads_settings(project: Project) -> Ads:
    """The `[ads]` section, with a column taken along for each dimension that names one of the file's own."""
    assert project.ads
    extra = {each.column: [each.column] for each in project.space.dimensions if each.column not in ADS.schema.names}
    extra |= project.ads.extra
    for name in set(extra).intersection(ADS.schema.names):
        raise SkillshiftError(f"{name!r} is a standard column of ads; give the one under [ads.extra] another name.")
    columns = {ours: theirs for ours, theirs in project.ads.columns.items() if ours != "text" or project.ads.extract}
    models = {
        key: section.model_copy(update={"model": located(section.model, project.folder)})
        for key in ("extract", "coding")
        if (section := getattr(project.ads, key)) and section.model
    }
    return project.ads.model_copy(update={"extra": dict(sorted(extra.items())), "columns": columns, **models})


def ads_reading(settings: Ads) -> Reading:
    """With [ads.extract] a file needs text in place of skills, and with [ads.coding] it needs titles or codes."""
    fields, layout = list(FIELDS), choose_layout("ads", settings, LAYOUTS) or Layout()
    if settings.extract:
        fields = [*(replace(each, required=False) if each.name == "skills" else each for each in fields), _TEXT]
    reading = plan_reading("ads", settings, fields, layout)
    names = {name: source.names for name, source in reading.sources.items()}
    hint = "skills (or add [ads.extract] to find them in the text)"
    needs = [Need(hint, need.names) if need.column == "skills" else need for need in reading.request.needs]
    for section, column, others in (("extract", "text", ()), ("coding", "title", names["occupation"])):
        if getattr(settings, section):
            if not names[column]:
                raise SkillshiftError(f"[ads.{section}] cannot do without {column}.")
            needs.append(Need(column, (*names[column], *others)))
    return replace(reading, request=replace(reading.request, needs=tuple(needs)))
