"""Every model learns a planted rule, through the stage."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import skillshift
from skillshift import SkillshiftError
from skillshift.automation import protocol
from skillshift.automation.models import transformer
from skillshift.settings.automation import LanguageModel
from skillshift.text import encoders, language_model, pretrained
from skillshift.text.embeddings import embeddings


def tuned(tiny, model="transformer", more=""):
    return f'{{ model = "{model}", encoder = "{tiny}", epochs = 20, learning_rate = 5e-3{more} }}'


def test_the_baselines_for_text(market):
    rivals = ["logistic", "svm", "random_forest", "encoder_logistic:words", "word_svm"]
    networks = [f'{{ model = "{name}", epochs = 25 }}' for name in ("bilstm", "gru", "conv1d")]
    scores = market("tasks", f'model = "default:words"\ncompare = [{", ".join([*map(json.dumps, rivals), *networks])}]')
    assert len(scores) == 9
    assert min(scores.values()) > 0.7, scores


def test_a_transformer_is_kept_and_attends(market, shop, tiny):
    scores = market("tasks", f"model = {tuned(tiny)}\ncompare = []")
    assert min(scores.values()) > 0.9
    [(text, risk)] = shop.rows("SELECT task, risk FROM task_automation WHERE task = 'sort boxb'")
    assert skillshift.score(text, lake=shop.lake)["risk"].item() == pytest.approx(risk, abs=1e-5)
    terms = shop.rows("SELECT DISTINCT method, term FROM automation_terms WHERE label = 'substitution' AND rank <= 2")
    assert set(terms) == {("attention", "sort"), ("attention", "copy")}


def test_the_ensemble_adaptation_freezing_and_search(market, shop, tiny):
    shop.write("ads.csv", "text\n" + "<p>sort boxa and teach billb today</p>\n" * 20)
    rivals = [
        tuned(tiny, more=more) for more in (", frozen_layers = 1", ', adapt_to = { path = "ads.csv" }, adapt_steps = 3')
    ]
    rivals.append(f'{{ model = "transformer", encoder = "{tiny}", trials = 2, epochs = 1 }}')
    scores = market("skills", f"model = {tuned(tiny, 'ensemble')}\ncompare = [{', '.join(rivals)}]")
    assert len(scores) == 4
    assert min(value for name, value in scores.items() if "trials" not in name) > 0.7, scores
    found = skillshift.score(["sort boxb", "teach boxb"], lake=shop.lake)
    assert found["risk"][0] > found["risk"][1]
    assert set(found["confidence"].round(2)) <= {0.67, 1}


def test_freezing(tiny):
    model = pretrained.load("AutoModelForSequenceClassification", tiny)
    transformer.freeze(model, 1)
    frozen = {".".join(name.split(".")[1:4]) for name, each in model.named_parameters() if not each.requires_grad}
    assert {name for name in frozen if not name.startswith("embeddings")} == {"encoder.layer.0"}


def test_the_models_for_occupations(market, shop):
    rivals = [
        "default",
        "ratings_logistic",
        "encoder_logistic:words",
        "decision_tree",
        "random_forest",
        "adaboost",
        "lightgbm",
    ]
    scores = market("occupations", f'model = "gcn"\ncompare = {json.dumps(rivals)}\nsize_sweep = true')
    assert len(scores) == 8
    assert min(scores[name] for name in ("gcn", "default", "ratings_logistic", "random_forest")) > 0.9, scores
    unlabelled = "SELECT at_risk FROM occupation_automation WHERE occupation IN ('A9', 'C9') ORDER BY occupation"
    assert shop.column(unlabelled) == [True, False]
    assert shop.column("SELECT count(*) FROM automation_curves") == [12]
    assert shop.column("SELECT count(*) FROM occupation_embeddings GROUP BY model, method") == [30] * 4


def test_embeddings_do_not_depend_on_their_batch_and_are_made_once(tiny, monkeypatch):
    texts = ["sort boxa", "teach a b c d e f g", "sort boxa", ""]
    found = embeddings(texts, tiny)
    assert found == pytest.approx(np.vstack([encoders.embed([text], tiny) for text in texts]), abs=1e-6)
    monkeypatch.setattr(encoders, "embed", None)
    assert (embeddings(texts[::-1], tiny) == found[::-1]).all()


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(SkillshiftError, match="Could not load the model"):
        encoders.embed(["x"], str(tmp_path))


@pytest.fixture
def endpoint():
    """A mock that thinks only teaching and comforting need people, on site, and paraphrases by adding a word."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
            asked.append((self.path, self.headers["Authorization"], prompt))
            last = prompt.splitlines()[-1]
            human = "teach" in last or "comfort" in last
            answer = f"{last.removeprefix('Task: ')} now" if last.startswith("Task") else "Yes." if human else "no"
            self.send_response(401 if self.headers["Authorization"] == "Bearer wrong" else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": answer}}]}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", asked
        server.shutdown()


def test_the_heuristic_asks_an_endpoint_once_and_keeps_its_key_out_of_the_lake(market, shop, endpoint, monkeypatch):
    url, asked = endpoint
    toml = f'model = "heuristic"\n[automation.language_model]\nname = "mock"\nurl = "{url}"\nkey_variable = "MOCK_KEY"'
    with pytest.raises(SkillshiftError, match="MOCK_KEY"):
        market("skills", toml)
    monkeypatch.setenv("MOCK_KEY", "wrong")
    with pytest.raises(SkillshiftError, match="HTTP 401"):
        market("skills", toml)
    monkeypatch.setenv("MOCK_KEY", "s3cret")
    assert market("skills", toml)["heuristic"] == 1
    assert asked[-1][:2] == ("/v1/chat/completions", "Bearer s3cret")
    count = len(asked)
    market("skills", toml, force=True)
    with pytest.raises(SkillshiftError, match="nothing off this machine"):
        skillshift.score("sort boxa", lake=shop.lake)
    assert len(asked) == count
    assert "s3cret" not in shop.frame("SELECT * FROM runs").to_json()


def test_paraphrases_come_only_from_training_texts(market, endpoint, monkeypatch):
    monkeypatch.setattr(pretrained, "MULTILINGUAL", "words")
    trained, real = [], protocol.augmented
    monkeypatch.setattr(
        protocol, "augmented", lambda *given: trained.append((given[0], real(*given))) or trained[-1][1]
    )
    rival = '{ model = "logistic", augment = 1.5 }'
    market("tasks", f'model = "default:words"\ncompare = {rival}\n[automation.language_model]\nurl = "{endpoint[0]}"')
    for before, after in trained[:2]:
        assert len(after) == pytest.approx(1.5 * len(before), abs=2)
        labels = dict(zip(before.items, before.labels, strict=True))
        assert [labels[item.removesuffix(" now")] for item in after.items] == list(after.labels)


def test_a_local_language_model(tiny, tmp_path):
    import torch
    from transformers import GPT2Config, GPT2LMHeadModel

    tokenizer = pretrained.load("AutoTokenizer", tiny)
    model = GPT2LMHeadModel(
        GPT2Config(vocab_size=len(tokenizer), n_embd=8, n_layer=1, n_head=1, bos_token_id=2, eos_token_id=3)
    )
    with torch.no_grad():  # Whatever it is asked, "yes" is by far its likeliest word.
        model.transformer.ln_f.weight[:], model.transformer.ln_f.bias[:] = 0, 1
        model.lm_head.weight[tokenizer.convert_tokens_to_ids("yes")] = 5
    tokenizer.model_input_names = tokenizer.init_kwargs["model_input_names"] = ["input_ids", "attention_mask"]
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    speaker = LanguageModel(name=str(tmp_path))
    assert language_model.yes_or_no(speaker, ["sort boxa", "a b c d"]) == [True, True]
    assert set(language_model.complete(speaker, ["sort boxa"], 0)[0].split()) == {"yes"}
