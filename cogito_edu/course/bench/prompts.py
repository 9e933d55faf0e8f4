"""What a sensible player would type at a program's prompt."""

import re


def reply(prompt: str, times_asked: int) -> str:
    """`prompt` is the last line printed; `times_asked` counts this one, for the same words."""
    prompt = prompt.lower()
    if re.search(r"again|another game|replay", prompt):
        return "n"
    if re.search(r"y/n|yes|continue\?", prompt):
        return "y"
    if re.search(r"how many|number|count", prompt):
        return "45" if "cards" in prompt and "pile" not in prompt else "5"
    return ""
