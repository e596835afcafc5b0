"""The occupation-skill graph, with its nodes' features."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp

from skillshift.automation.catalogue import links
from skillshift.automation.models.views import once
from skillshift.automation.models.word_vectors import node_vectors
from skillshift.automation.scorer import Job
from skillshift.errors import SkillshiftError
from skillshift.text.encoders import Vectors

_MOST_PADDED = 50


@dataclass(frozen=True)
class Graph:
    edges: sp.csr_array
    """All of the lake's occupations x skills."""
    occupations: Vectors
    skills: Vectors

    def smoothing(self) -> sp.csr_array:
        """Nodes x nodes, occupations first: D^-1/2 (A + I) D^-1/2 (Kipf and Welling 2017)."""
        adjacency = sp.block_array([[None, self.edges], [self.edges.T, None]]) + sp.eye_array(sum(self.edges.shape))
        scale = sp.diags_array(adjacency.sum(axis=1) ** -0.5)
        return sp.csr_array(scale @ adjacency @ scale, dtype=np.float32)

    def padded(self) -> Vectors:
        """The baselines' features: each occupation's vector, then those of its skills, then zeros."""
        own = np.split(self.edges.indices, self.edges.indptr[1:-1])
        rows = np.zeros((len(own), 1 + min(max(map(len, own)), _MOST_PADDED), self.skills.shape[1]), np.float32)
        rows[:, 0] = self.occupations
        for row, skills in zip(rows, own, strict=True):
            row[1 : 1 + len(skills)] = self.skills[skills[:_MOST_PADDED]]
        return rows.reshape(len(rows), -1)


def graph_for(job: Job) -> Graph:
    catalogue = job.catalogue
    pairs = catalogue.occupation_skills
    if pairs.empty or catalogue.tasks.empty:
        raise SkillshiftError(f"The model {job.recipe.model} needs [tasks] and [occupation_skills].")

    def make() -> Graph:
        skills = pd.Index(sorted(set(pairs["skill"])))
        documents = catalogue.tasks.groupby("occupation")["task"].agg(" ".join).reindex(catalogue.codes).fillna("")
        edges = links(list(pairs["occupation"]), list(pairs["skill"]), (catalogue.codes, skills))
        return Graph(edges, *node_vectors(job, list(documents), list(skills)))

    return once(catalogue, ("graph", job.recipe.vector_size, job.recipe.word_vectors), make)
