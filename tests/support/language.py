"""A language model that needs no download."""

TOKENS = ["<cls>", "<pad>", "<eos>", "<unk>", *"LAGVSERTIDPKQNFYMHWCXBUZO.-", "<null_1>", "<mask>"]
WIDTH = 3 * 16


def tiny_esm(folder, seed=0):
    """Save an ESM-2 of three narrow layers with random weights, laid out as the published ones are."""
    import torch
    from transformers import EsmConfig, EsmForMaskedLM

    config = EsmConfig(
        vocab_size=len(TOKENS),
        pad_token_id=1,
        mask_token_id=32,
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        position_embedding_type="rotary",
        token_dropout=True,
        initializer_range=0.2,
    )
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        EsmForMaskedLM(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(TOKENS))
    return str(folder)
