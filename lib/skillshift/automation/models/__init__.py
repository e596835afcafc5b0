"""The models. Each has `fit` and `predict`, as `scorer.Model` describes, or serves those that do."""
