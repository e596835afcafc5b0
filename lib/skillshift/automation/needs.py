"""The pretrained models and files that a project's recipes draw on."""

from collections.abc import Iterator

from skillshift.project import Project
from skillshift.settings.automation import WORDS, Automation, Recipe, Scoring
from skillshift.text.pretrained import MINILM, MULTILINGUAL, identity, located

SUBJECTS = ("tasks", "skills", "occupations")
FINE_TUNED = ("transformer", "ensemble")
_BERT, _DISTILBERT = "google-bert/bert-base-uncased", "distilbert/distilbert-base-multilingual-cased"


def encoder_of(recipe: Recipe, subject: str) -> str:
    for_skills, for_others = (_DISTILBERT, _BERT) if recipe.model in FINE_TUNED else (MULTILINGUAL, MINILM)
    return recipe.encoder or (for_skills if subject == "skills" else for_others)


def located_settings(project: Project) -> Automation:
    """The settings, with the folders and files that they name found from the project file."""

    def found(name: str | None) -> str | None:
        return name if name == WORDS else located(name, project.folder)

    def own(scoring: Scoring) -> Scoring:
        chosen, *rivals = (
            each.model_copy(update={"encoder": found(each.encoder), "word_vectors": found(each.word_vectors)})
            for each in scoring.recipes
        )
        return scoring.model_copy(update={"model": chosen, "compare": rivals})

    given = project.automation
    speaker = given.language_model
    local = speaker if speaker.url else speaker.model_copy(update={"name": found(speaker.name)})
    return given.model_copy(update={each: own(getattr(given, each)) for each in SUBJECTS} | {"language_model": local})


def models_for(settings: Automation, subject: str, *, rated: bool = False) -> Iterator[str]:
    """The names or folders of the Hugging Face models that a subject's recipes may load.

    Occupations that are known to be `rated` are scored, by default, from their ratings alone.
    """
    for recipe in getattr(settings, subject).recipes:
        if rated and (subject, recipe.model) == ("occupations", "default"):
            continue
        if recipe.model in ("default", "encoder_logistic", *FINE_TUNED) and recipe.encoder != WORDS:
            yield encoder_of(recipe, subject)
        if recipe.augment:
            yield MULTILINGUAL
        if (recipe.augment or recipe.model == "heuristic") and not settings.language_model.url:
            yield settings.language_model.name


def own_files(settings: Automation, subject: str) -> list[str]:
    """The state of the user's own models and word vectors, which can change under the same name."""
    vectors = (recipe.word_vectors for recipe in getattr(settings, subject).recipes)
    return [state for name in (*models_for(settings, subject), *vectors) if name and (state := identity(name)) != name]
