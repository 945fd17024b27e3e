"""T5's encoder and decoder as two modules that can be traced. Each takes one sequence, with no batch."""

import torch
import transformers
from torch import Tensor
from torch.nn import Module

MASKED = -1e9


class Encoder(Module):
    """Gives the keys and values that each of the decoder's layers attends to."""

    def __init__(self, network: transformers.T5ForConditionalGeneration) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor) -> tuple[Tensor, ...]:
        stack, states = self.network.encoder, self.network.shared(tokens)
        bias = _position_bias(stack, tokens)
        for block in stack.block:
            states = _feed_forward(block.layer[1], _self_attend(block.layer[0], states, bias))
        states = stack.final_layer_norm(states)
        attentions = [block.layer[1].EncDecAttention for block in self.network.decoder.block]
        return tuple(part for attention in attentions for part in _keys_and_values(attention, states))


class Decoder(Module):
    """Gives the next token's log probabilities, and each layer's attention to the prompt."""

    def __init__(self, network: transformers.T5ForConditionalGeneration) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, *memory: Tensor) -> tuple[Tensor, Tensor]:
        stack, states = self.network.decoder, self.network.shared(tokens)
        places = torch.arange(tokens.shape[0])
        bias = _position_bias(stack, tokens) + MASKED * (places[None] > places[:, None])
        attention = []
        for block, keys, values in zip(stack.block, memory[::2], memory[1::2], strict=True):
            own, cross, dense = block.layer
            states = _self_attend(own, states, bias)
            shares = (_queries(cross.EncDecAttention, cross.layer_norm(states)) @ keys).softmax(-1)
            states = _feed_forward(dense, states + _mixed(cross.EncDecAttention, shares, values))
            attention.append(shares[:, -1].mean(0))
        logits = self.network.lm_head(stack.final_layer_norm(states[-1:]))
        return logits.log_softmax(-1)[0], torch.stack(attention)


def _position_bias(stack: Module, tokens: Tensor) -> Tensor:
    return stack.block[0].layer[0].SelfAttention.compute_bias(tokens.shape[0], tokens.shape[0])[0]


def _by_head(attention: Module, states: Tensor) -> Tensor:
    return states.view(-1, attention.n_heads, attention.key_value_proj_dim)


def _queries(attention: Module, states: Tensor) -> Tensor:
    return _by_head(attention, attention.q(states)).transpose(0, 1)


def _keys_and_values(attention: Module, states: Tensor) -> tuple[Tensor, Tensor]:
    keys, values = (_by_head(attention, project(states)) for project in (attention.k, attention.v))
    return keys.permute(1, 2, 0), values.transpose(0, 1)


def _mixed(attention: Module, shares: Tensor, values: Tensor) -> Tensor:
    return attention.o((shares @ values).transpose(0, 1).reshape(-1, attention.inner_dim))


def _self_attend(layer: Module, states: Tensor, bias: Tensor) -> Tensor:
    attention, normal = layer.SelfAttention, layer.layer_norm(states)
    keys, values = _keys_and_values(attention, normal)
    return states + _mixed(attention, (_queries(attention, normal) @ keys + bias).softmax(-1), values)


def _feed_forward(layer: Module, states: Tensor) -> Tensor:
    dense, normal = layer.DenseReluDense, layer.layer_norm(states)
    gate = torch.nn.functional.gelu(dense.wi_0(normal), approximate="tanh")
    return states + dense.wo(gate * dense.wi_1(normal))
