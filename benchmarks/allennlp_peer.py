"""Time AllenNLP 2.10.1 through its own predictor. Runs under Python 3.9, started by benchmarks.speed.

Reads a JSON list of sentences and prints CPU seconds. The weights are untrained, with the published models' shapes.
"""

import json
import sys
import time

import torch
from allennlp.data import Vocabulary
from allennlp.modules.seq2seq_encoders import StackedAlternatingLstmSeq2SeqEncoder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from allennlp.modules.token_embedders import Embedding
from allennlp_models.structured_prediction import SemanticRoleLabeler, SemanticRoleLabelerPredictor, SrlBert, SrlReader
from transformers import BertConfig, BertModel

BATCH = 32
LABELS = ["O", *(f"{edge}-ARG{number}" for number in range(64) for edge in "BI")]  # as many as OntoNotes has


def predictor(name, sentences):
    vocabulary = Vocabulary()
    vocabulary.add_tokens_to_namespace(LABELS, "labels")
    if name == "bert":
        model = SrlBert(vocabulary, BertModel(BertConfig()), srl_eval_path=None)
        return SemanticRoleLabelerPredictor(model.eval(), SrlReader(bert_model_name="bert-base-uncased"))
    vocabulary.add_tokens_to_namespace(sorted({word for sentence in sentences for word in sentence.split()}))
    embedder = BasicTextFieldEmbedder({"tokens": Embedding(100, vocabulary.get_vocab_size())})
    encoder = StackedAlternatingLstmSeq2SeqEncoder(input_size=200, hidden_size=300, num_layers=8, use_highway=True)
    model = SemanticRoleLabeler(vocabulary, embedder, encoder, binary_feature_dim=100, srl_eval_path=None)
    return SemanticRoleLabelerPredictor(model.eval(), SrlReader())


def main():
    torch.set_num_threads(1)
    sentences = json.load(sys.stdin)
    labeller = predictor(sys.argv[1], sentences)
    labeller.predict("The shop sells tea.")
    started = time.process_time()
    for start in range(0, len(sentences), BATCH):
        labeller.predict_batch_json([{"sentence": sentence} for sentence in sentences[start : start + BATCH]])
    print(time.process_time() - started)


if __name__ == "__main__":
    main()
