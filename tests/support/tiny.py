"""Tiny, randomly initialised stand-ins for the five encoders.

Each has the real one's class, depth, kind of tokenizer and files, so the bundled layer numbers
hold. The same folder contents come out on every call.
"""

import io
import json
from pathlib import Path

import sentencepiece
import tokenizers
import torch
import transformers

from replication._storage import SAMPLE

VOCABULARY = 4000
# Large weights, so that attention is far from uniform and a word's context changes its vector.
_SHAPE = {"hidden_size": 24, "intermediate_size": 48, "initializer_range": 0.25}
_USUAL = {"num_hidden_layers": 4, "num_attention_heads": 2, **_SHAPE}
_T5 = {"d_model": 24, "d_kv": 12, "d_ff": 48, "num_layers": 4, "num_heads": 2}
_BART = {"d_model": 32, "encoder_layers": 4, "encoder_attention_heads": 2, "encoder_ffn_dim": 48}
_XLM = {"emb_dim": 24, "n_layers": 4, "n_heads": 2, "n_langs": 2, "lang2id": {"ru": 0, "en": 1}}
_BOTH = "<s> $A </s>"
# Other kinds of model: the tokens that each one's tokenizer adds, and its shape.
OTHERS = {
    "gpt2": ("$A", {"n_embd": 24, "n_layer": 4, "n_head": 2, "n_positions": 80}),
    "llama": ("<s> $A", _USUAL),
    "opt": ("</s> $A", _USUAL | {"ffn_dim": 48, "word_embed_proj_dim": 16}),  # ends narrower
    "t5": ("$A </s>", _T5 | {"num_decoder_layers": 1}),
    "t5 encoder": ("$A </s>", _T5),
    "bart": (_BOTH, _BART | {"decoder_layers": 1, "decoder_ffn_dim": 48}),
    "distilbert": (_BOTH, {"dim": 24, "hidden_dim": 48, "n_layers": 4, "n_heads": 2}),
    "albert": (_BOTH, _USUAL),  # its layers are one module
    "roberta": (_BOTH, _USUAL | {"max_position_embeddings": 64}),
    "bert with segments": ("<s>:1 $A:0 </s>:1", _USUAL),
    "xlnet": ("$A:0 </s>:0 <s>:2", {"d_model": 24, "n_layer": 4, "n_head": 2, "d_inner": 48}),
    "xlm": ("<s> $A </s> </s>", _XLM),  # cannot be cut, and is told each line's language
    # In these a token sees its neighbours, padding or not, by other means than attention.
    "convbert": (_BOTH, _USUAL | {"embedding_size": 24, "head_ratio": 1}),
    "nystromformer": (_BOTH, _USUAL),
}


def tiny_encoders(folder):
    """Save the five under `folder`, and give each one's own folder by name."""
    transformers.logging.disable_progress_bar()
    lines = _sample_lines()
    spm = _train_sentencepiece(lines)
    makers = {
        "mbert": lambda at: _mbert(at, spm),
        "xlmr-base": lambda at: _xlmr(at, spm, layers=12),
        "xlmr-large": lambda at: _xlmr(at, spm, layers=24),
        "mdeberta": lambda at: _mdeberta(at, spm),
        "mmbert": lambda at: _mmbert(at, lines),
    }
    folders = {name: Path(folder).absolute() / name for name in makers}
    for seed, (name, make) in enumerate(makers.items()):
        folders[name].mkdir(parents=True, exist_ok=True)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            make(folders[name])
    return folders


def other_architectures(folder):
    """Save a four-layer model of each of several other kinds, and give their folders by name.

    They share a byte-level tokenizer with no pad token, but differ in the tokens that it adds.
    """
    bpe = tokenizers.ByteLevelBPETokenizer()
    special = ["<s>", "</s>"]
    bpe.train_from_iterator(_sample_lines(), 600, special_tokens=special, show_progress=False)
    for kind, (template, shape) in OTHERS.items():
        tokenizer = tokenizers.Tokenizer.from_str(bpe.to_str())
        tokenizer.model.dropout = 0.5  # left on after training
        tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
            single=template, special_tokens=[("<s>", 0), ("</s>", 1)]
        )
        inputs = ["input_ids", "attention_mask"] + ["token_type_ids"] * (":" in template)
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>", model_input_names=inputs
        ).save_pretrained(folder / kind)
        config = transformers.AutoConfig.for_model(kind.split()[0], vocab_size=600, **shape)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            _with_biases(model_class(kind).from_config(config)).save_pretrained(folder / kind)
    return {kind: folder / kind for kind in OTHERS}


def model_class(kind):
    return transformers.AutoModelForTextEncoding if kind == "t5 encoder" else transformers.AutoModel


def _sample_lines():
    texts = [path.read_text(encoding="utf-8") for path in sorted(SAMPLE.glob("*.txt"))]
    return [line for text in texts for line in text.splitlines()]


def _train_sentencepiece(lines):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=VOCABULARY,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
        **{"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3},
        **{"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"},
    )
    return model.getvalue()


def _scored_pieces(spm):
    model = sentencepiece.SentencePieceProcessor(model_proto=spm)
    return [(model.id_to_piece(at), model.get_score(at)) for at in range(4, VOCABULARY)]


def _mbert(folder, spm):
    # The WordPiece trainer breaks ties at random, so the pieces are borrowed.
    pieces = [piece for piece, _ in _scored_pieces(spm) if piece != "▁"]
    letters = sorted(set("".join(pieces)) - {"▁"})
    words = [piece[1:] if piece[0] == "▁" else f"##{piece}" for piece in pieces]
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    known = dict.fromkeys([*special, *letters, *(f"##{letter}" for letter in letters), *words])
    vocab = {piece: at for at, piece in enumerate(known)}
    transformers.BertTokenizer(vocab=vocab, do_lower_case=False).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(vocab), num_hidden_layers=12, num_attention_heads=12, **_SHAPE
    )
    _with_biases(transformers.BertModel(config)).save_pretrained(folder)


def _xlmr(folder, spm, layers):
    special = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")]
    vocab = [*special, *_scored_pieces(spm), ("<mask>", 0.0)]
    transformers.XLMRobertaTokenizer(vocab=vocab).save_pretrained(folder)
    config = transformers.XLMRobertaConfig(
        vocab_size=len(vocab),
        num_hidden_layers=layers,
        num_attention_heads=4,
        max_position_embeddings=514,
        type_vocab_size=1,
        **_SHAPE,
    )
    _with_biases(transformers.XLMRobertaModel(config)).save_pretrained(folder)


def _mdeberta(folder, spm):
    (folder / "spm.model").write_bytes(spm)
    settings = {"do_lower_case": False, "vocab_type": "spm"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    config = transformers.DebertaV2Config(
        vocab_size=VOCABULARY + 8,
        num_hidden_layers=12,
        num_attention_heads=4,
        relative_attention=True,
        position_buckets=256,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        **_SHAPE,
    )
    model = _with_biases(transformers.DebertaV2Model(config)).half()
    weights = {f"deberta.{name}": value for name, value in model.state_dict().items()}
    # The real checkpoint is reported to hold these too, which its architecture never reads.
    for name in ("position_embeddings.weight", "word_embeddings._weight"):
        weights[f"deberta.embeddings.{name}"] = torch.ones(2, 24).half()
    torch.save(weights, folder / "pytorch_model.bin")
    config.save_pretrained(folder)


def _mmbert(folder, lines):
    """mmBERT has Gemma's tokenizer: BPE over text whose spaces are ▁, falling back to bytes."""
    special = {name: f"<{name}>" for name in ("pad", "eos", "bos", "unk", "mask")}
    bpe = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="<unk>"))
    bpe.normalizer = tokenizers.normalizers.Replace(" ", "▁")
    # No piece joins a letter to punctuation.
    cuts = tokenizers.pre_tokenizers
    bpe.pre_tokenizer = cuts.Sequence([cuts.Metaspace(), cuts.Punctuation()])
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=VOCABULARY, special_tokens=list(special.values()), show_progress=False
    )
    bpe.train_from_iterator(lines, trainer)
    trained = json.loads(bpe.to_str())["model"]
    vocab = trained["vocab"] | {f"<0x{byte:02X}>": VOCABULARY + byte for byte in range(256)}
    merges = [tuple(pair) for pair in trained["merges"]]
    bpe.model = tokenizers.models.BPE(vocab, merges, unk_token="<unk>", byte_fallback=True)
    bpe.pre_tokenizer = cuts.Metaspace()
    bpe.post_processor = tokenizers.processors.TemplateProcessing(
        single="<bos> $A <eos>", special_tokens=[("<bos>", 2), ("<eos>", 1)]
    )
    names = {f"{name}_token": piece for name, piece in special.items()}
    transformers.PreTrainedTokenizerFast(tokenizer_object=bpe, **names).save_pretrained(folder)
    config = transformers.ModernBertConfig(
        vocab_size=len(vocab),
        num_hidden_layers=22,
        num_attention_heads=4,
        local_attention=16,
        **{"pad_token_id": 0, "eos_token_id": 1, "sep_token_id": 1},
        **{"bos_token_id": 2, "cls_token_id": 2},
        **_SHAPE,
    )
    model = transformers.ModernBertModel(config)
    weights = {f"model.{name}": value for name, value in model.state_dict().items()}
    torch.save(weights, folder / "pytorch_model.bin")
    config.save_pretrained(folder)


def _with_biases(model):
    """Biases start at zero, which would hide a forward pass that forgets one."""
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter, std=0.05)
    return model
