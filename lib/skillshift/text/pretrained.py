"""Loading Hugging Face models, by name or from a folder."""

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from skillshift.errors import SkillshiftError
from skillshift.lake import storage

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NEEDS_EXTRA = 'needs the extra `text`. In the clone, run: pip install ".[text]"'


def has_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def require_extra(purpose: str) -> None:
    """Stop early if the extra `text` is missing."""
    if not has_extra():
        raise SkillshiftError(f"{purpose} {NEEDS_EXTRA}")


def device() -> str:
    import torch

    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return accelerator.type if accelerator else "cpu"


def load(kind: str, name: str, **options: Any) -> Any:
    """What one of transformers' `Auto` classes loads. No code that comes with a model is run."""
    require_extra(f"The model {name}")
    transformers = import_module("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        loaded = getattr(transformers, kind).from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise SkillshiftError(
            f"Could not load the model {name}: {str(error).splitlines()[0]}\n"
            "Check its name. Without a way to download it, name a folder that holds a copy, or set HF_HOME to one."
        ) from error
    return loaded.to(device()) if kind.startswith("AutoModel") else loaded


def located(name: str | None, folder: str) -> str | None:
    """The full path, if the name is that of a file or folder as seen from `folder`; else the name."""
    address = name and storage.absolute(name, folder)
    return address if address and os.path.exists(address) else name


def identity(name: str) -> str:
    """A name that changes when a file does, or a folder's files."""
    if not os.path.exists(name):
        return name
    files = Path(name).iterdir() if os.path.isdir(name) else [Path(name)]
    return f"{name} {sorted((each.name, each.stat().st_size, each.stat().st_mtime_ns) for each in files)}"
