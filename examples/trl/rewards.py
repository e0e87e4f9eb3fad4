"""Greenfork's rewards at their default weights, as TRL's reward functions.

See docs/reference/prompts.md.
"""

import re

FORMAT_SCORES = {"strict": 1.0, "partial": -0.5, "invalid": -10.0}

# Python's classes differ from JavaScript's, so the spaces are spelt out and the rest is ASCII.
SPACES = "\t\n\v\f\r \u00a0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
GAP = r"[ \t\r\n]*"
LINK = rf"[\"'`]?[{SPACES}]*[:=][{SPACES}]*[\"'`]?"

EXTEND = (rf'\{{{GAP}"extend"{GAP}:{GAP}"((?i:yes|no))"{GAP}\}}', rf"\bextend{LINK}(yes|no)\b")
PHASE = (rf'\{{{GAP}"phase"{GAP}:{GAP}(0|[1-9]\d*){GAP}\}}', rf"\bphase{LINK}(-?\d+(?:\.\d+)?)(?!\.?\d|\w)")

# By opening marker, those that close a thought.
THOUGHT_MARKERS = {
    "<think>": ["</think>"],
    "<thinking>": ["</thinking>"],
    "<reasoning>": ["</reasoning>"],
    "<thought>": ["</thought>"],
    "<seed:think>": ["</seed:think>"],
    "[THINK]": ["[/THINK]"],
    "◁think▷": ["◁/think▷"],
    "<|START_THINKING|>": ["<|END_THINKING|>"],
    "<|begin_of_thought|>": ["<|end_of_thought|>"],
    "<|channel>thought": ["<channel|>"],
    "Here are my reasoning steps:": ["[BEGIN FINAL RESPONSE]"],
    "<|channel|>analysis": ["<|channel|>final<|message|>", "<|channel|>final", "assistantfinal"],
}


def thought_pattern(opening, closings):
    """Up to its closing marker or the end of the text, or a closing marker whose block the prompt opened."""
    closing = "|".join(map(re.escape, closings))
    return rf"{re.escape(opening)}.*?(?:{closing}|\Z)|{closing}"


THOUGHT = re.compile("|".join(thought_pattern(*markers) for markers in THOUGHT_MARKERS.items()), re.DOTALL)


def thought_opened_by(prompt):
    """The marker with which a chat template ends a prompt inside a thought, or else nothing."""
    return next((opening for opening in THOUGHT_MARKERS if prompt.rstrip().endswith(opening)), "")


def decode_reply(tokenizer, ids, opened_thought):
    """Special tokens stay, as some mark thoughts. A reply that was cut off starts with the prompt's marker."""
    if tokenizer.eos_token_id in ids:
        return tokenizer.decode(ids[: ids.index(tokenizer.eos_token_id)])
    return opened_thought + tokenizer.decode(ids)


def answer_for(action):
    if action.startswith("phase-"):
        return f'{{"phase": {action.removeprefix("phase-")}}}'
    return f'{{"extend": "{"yes" if action == "extend" else "no"}"}}'


def read_answer(reply, actions):
    """The format of what follows a reply's thinking, and the place among `actions` of the one that it names."""
    text = THOUGHT.split(reply)[-1]
    if actions[0].startswith("phase-"):
        (whole, pair), value_of = PHASE, float
        values = [float(action.removeprefix("phase-")) for action in actions]
    else:
        (whole, pair), value_of = EXTEND, str.lower
        values = ["yes" if action == "extend" else "no" for action in actions]
    strict = re.fullmatch(whole, text.strip(SPACES), re.ASCII)
    named = set(map(value_of, [strict[1]] if strict else re.findall(pair, text, re.ASCII | re.IGNORECASE)))
    if len(named) != 1 or not named <= set(values):
        return "invalid", None
    return "strict" if strict else "partial", values.index(named.pop())


def choices(completions, actions):
    return [read_answer(turns[-1]["content"], own) for turns, own in zip(completions, actions)]


def format_reward(completions, actions, **_):
    return [FORMAT_SCORES[kind] for kind, _ in choices(completions, actions)]


def delay_reward(completions, actions, delays, delay_scale, **_):
    """Vehicle-seconds saved against the mean of the actions. An invalid answer has none."""
    return [
        None if place is None else max(-2.0, min(2.0, (sum(own) / len(own) - own[place]) * scale))
        for (_, place), own, scale in zip(choices(completions, actions), delays, delay_scale)
    ]


def queue_delta_reward(completions, actions, queues, queue_current, **_):
    return [
        None if place is None else max(-5.0, min(5.0, (now - own[place]) * 0.1))
        for (_, place), own, now in zip(choices(completions, actions), queues, queue_current)
    ]


TRAFFIC_REWARDS = {"delay": delay_reward, "queue-delta": queue_delta_reward}
